# Builds the operator package with CANN's toolkit, whose set_env.sh must be sourced:
#   cmake -S . -B build && cmake --build build --target binary package
cmake_minimum_required(VERSION 3.16)
project(my_op)
include(cmake/Tiling.cmake)

# CANN reads the generated OpDefs as this file runs, so they are checked against the Rust first.
execute_process(COMMAND cargo test --quiet --no-default-features --test generated
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" RESULT_VARIABLE stale)
if(stale)
  message(FATAL_ERROR "The generated files do not match the Rust, or `cargo test` cannot run.")
endif()
file(GLOB op_defs CONFIGURE_DEPENDS op_host/*_def.cpp)
file(GLOB_RECURSE rust_sources CONFIGURE_DEPENDS src/*.rs)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${op_defs} ${rust_sources})

# Every SoC of the OpDefs, unless -DASCEND_COMPUTE_UNIT=ascend910b chooses some.
if(NOT DEFINED ASCEND_COMPUTE_UNIT)
  tiling_compute_units(ASCEND_COMPUTE_UNIT ${op_defs})
endif()
find_package(ASC)
if(NOT COMMAND npu_op_package)
  message(FATAL_ERROR "CANN's CMake package was not found. Source the toolkit's set_env.sh first.")
endif()

set(package ${PROJECT_NAME})
npu_op_package(${package} TYPE RUN CONFIG INSTALL_PATH ${CMAKE_BINARY_DIR})
npu_op_code_gen(SRC ${op_defs} PACKAGE ${package} OUT_DIR ${ASCEND_AUTOGEN_PATH})

npu_op_library(cust_optiling TILING ${op_defs})
tiling_link_crate(cust_optiling MANIFEST Cargo.toml INFER CARGO_ARGS --no-default-features)

file(GLOB aclnn_sources ${ASCEND_AUTOGEN_PATH}/aclnn_*.cpp)
npu_op_library(cust_opapi ACLNN ${aclnn_sources})
npu_op_library(cust_op_proto GRAPH ${op_defs} ${ASCEND_AUTOGEN_PATH}/op_proto.cc)
npu_op_package_add(${package} LIBRARY cust_optiling cust_opapi cust_op_proto)

npu_op_kernel_sources(kernels KERNEL_DIR ./)
npu_op_kernel_library(kernels SRC_BASE ${CMAKE_CURRENT_SOURCE_DIR}/op_kernel TILING_LIBRARY cust_optiling)
npu_op_package_add(${package} LIBRARY kernels)
