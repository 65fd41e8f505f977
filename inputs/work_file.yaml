# Runs the lines of a GIMPS work file. They are examples: do not submit their results.
#   build/cyclotome export out/work_file --format gimps
job: mersenne
output: out/work_file
exponents: {worktodo: example_worktodo.txt}
