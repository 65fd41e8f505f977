# A power for each line of a table. `cyclotome export out/modexp_table --format csv` prints them.
job: modexp
output: out/modexp_table
input: {file: modexp_cases.csv}   # found beside this deck; or HDF5
form: standard                    # or montgomery
