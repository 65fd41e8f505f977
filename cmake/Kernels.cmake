include(CheckCXXCompilerFlag)

# A GPU build is often made on a login node for other processors, and gains nothing from this.
include(CMakeDependentOption)
cmake_dependent_option(CYCLOTOME_NATIVE "Tune the kernels for this machine's processor" ON
                       "NOT Kokkos_ENABLE_CUDA" OFF)

# Lets `target` hold Kokkos kernels. Kokkos is linked privately, so that the code above them does
# not go through nvcc.
function(cyclotome_holds_kernels target)
  target_link_libraries(${target} PRIVATE Kokkos::kokkos)
  # The newest that nvcc 13.0 takes. A CPU build keeps to it too, and so finds any slip.
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20)
  # A project that adds this one may name no build type.
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O3>)
  # No kernel looks at floating-point exceptions, and keeping them stops vectorising.
  target_compile_options(${target} PRIVATE -fno-trapping-math)
  # Inner loops are the independent ones. GCC would swap some outward, and leave a serial chain.
  target_compile_options(${target} PRIVATE -fno-loop-interchange)
  if(Kokkos_ENABLE_CUDA)
    # Warning 20208 is about long double, which only the host uses.
    target_compile_options(${target} PRIVATE --expt-relaxed-constexpr -Xptxas=-v
                           "SHELL:-Xcudafe --diag_suppress=20208")
    # Otherwise Kokkos calls the larger kernels as functions, which read their arguments from
    # memory. Its compiler wrapper cannot pass this flag on, so the environment does.
    get_property(launcher GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
    set_property(TARGET ${target} PROPERTY RULE_LAUNCH_COMPILE
                 "${CMAKE_COMMAND} -E env NVCC_APPEND_FLAGS=-Xcicc=-aggressive-inline ${launcher}")
    if(CYCLOTOME_WERROR)
      target_compile_options(${target} PRIVATE "SHELL:-Werror all-warnings")
    endif()
  elseif(CYCLOTOME_NATIVE)
    check_cxx_compiler_flag(-mprefer-vector-width=512 CYCLOTOME_HAS_WIDE_VECTORS)
    target_compile_options(${target} PRIVATE -march=native
                           $<$<BOOL:${CYCLOTOME_HAS_WIDE_VECTORS}>:-mprefer-vector-width=512>)
  endif()
endfunction()
