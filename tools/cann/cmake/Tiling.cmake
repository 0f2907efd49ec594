# Builds a crate of Rust tilings and links it into a CANN tiling library. It needs CMake 3.16.
#
#   tiling_link_crate(<target> MANIFEST <Cargo.toml>
#                     [INFER] [PROFILE <name>] [TOOLKIT <dir>] [CARGO_ARGS <argument>...])
#
# <target>    A shared library, or the object library that `npu_op_library(... TILING)` makes. Call
#             this after its target_link_libraries, so that nothing is linked twice.
# MANIFEST    The crate, whose lib.rs has `tiling_cann::export!();`.
# INFER       Also registers each operator's InferShape and InferDataType.
# PROFILE     The Cargo profile. The default is release.
# TOOLKIT     The default is ASCEND_CANN_PACKAGE_PATH, or else $ENV{ASCEND_HOME_PATH}.
# CARGO_ARGS  For `cargo rustc`, such as -p, --features or --target.
#
# The bridge's C++ is taken from the tiling-cann that the crate depends on, so the two agree. It is
# compiled as the target <target>_tiling_bridge.
#
#   tiling_compute_units(<variable> <OpDef file>...)
#
# Sets the variable to the SoCs that generated OpDefs are for, as ASCEND_COMPUTE_UNIT takes them.

cmake_policy(PUSH)
cmake_policy(VERSION 3.16)

function(tiling_link_crate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "INFER" "MANIFEST;PROFILE;TOOLKIT" "CARGO_ARGS")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "tiling_link_crate: cannot use `${arg_UNPARSED_ARGUMENTS}"
      "${arg_KEYWORDS_MISSING_VALUES}`; it takes a target, MANIFEST <Cargo.toml>, INFER, "
      "PROFILE <name>, TOOLKIT <dir> and CARGO_ARGS <argument>...")
  endif()
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "tiling_link_crate: there is no target `${target}` yet")
  endif()
  if(TARGET ${target}_tiling_bridge)
    message(FATAL_ERROR "tiling_link_crate: `${target}` has a crate already, and a library takes "
      "only one; write a crate that names the others in `tiling_cann::export!`")
  endif()
  get_filename_component(manifest "${arg_MANIFEST}" ABSOLUTE)
  if(NOT EXISTS "${manifest}" OR IS_DIRECTORY "${manifest}")
    message(FATAL_ERROR "tiling_link_crate: MANIFEST is `${arg_MANIFEST}`, "
      "but must be the path of a Cargo.toml")
  endif()
  if(NOT DEFINED arg_PROFILE)
    set(arg_PROFILE release)
  endif()
  _tiling_find_toolkit(toolkit "${arg_TOOLKIT}")

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_tiling")
  _tiling_add_cargo(${target} "${folder}" "${manifest}" --profile "${arg_PROFILE}" ${arg_CARGO_ARGS})
  _tiling_add_bridge(${target} "${folder}" "${toolkit}")
  if(arg_INFER)
    target_compile_definitions(${target}_tiling_bridge PRIVATE TILING_BRIDGE_INFER)
  endif()
  _tiling_link(${target} "${folder}" "${toolkit}")
endfunction()

function(tiling_compute_units result)
  set(units "")
  foreach(op_def IN LISTS ARGN)
    file(READ "${op_def}" text)
    string(REGEX MATCHALL "AddConfig\\(\"[a-z0-9_]+" calls "${text}")
    list(TRANSFORM calls REPLACE ".*\"" "")
    list(APPEND units ${calls})
  endforeach()
  list(REMOVE_DUPLICATES units)
  set(${result} "${units}" PARENT_SCOPE)
endfunction()

function(_tiling_find_toolkit result given)
  foreach(toolkit IN ITEMS "${given}" "${ASCEND_CANN_PACKAGE_PATH}" "$ENV{ASCEND_HOME_PATH}")
    if(toolkit STREQUAL "")
      continue()
    endif()
    get_filename_component(toolkit "${toolkit}" ABSOLUTE)
    if(NOT EXISTS "${toolkit}/include/register/op_impl_registry.h")
      message(FATAL_ERROR "tiling_link_crate: no CANN toolkit in ${toolkit}: "
        "it has no include/register/op_impl_registry.h")
    endif()
    set(${result} "${toolkit}" PARENT_SCOPE)
    return()
  endforeach()
  message(FATAL_ERROR "tiling_link_crate: no CANN toolkit: give TOOLKIT <dir>, "
    "or source the toolkit's set_env.sh")
endfunction()

# Cargo alone knows whether the crate is up to date, so it runs in every build.
function(_tiling_add_cargo target folder manifest)
  find_program(TILING_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin")
  if(NOT TILING_CARGO)
    message(FATAL_ERROR "tiling_link_crate: cargo is not on the PATH; set TILING_CARGO to it")
  endif()
  set(command "${TILING_CARGO}" rustc --lib --crate-type staticlib
    --message-format json-render-diagnostics --manifest-path "${manifest}" ${ARGN})
  get_property(module GLOBAL PROPERTY TILING_MODULE)
  file(WRITE "${folder}/cargo.cmake"
    "include([===[${module}]===])\n"
    "_tiling_run_cargo([===[${folder}]===] [===[${command}]===])\n")
  # Cargo looks for its configuration, and rustup for the toolchain, from the current folder up.
  get_filename_component(crate "${manifest}" DIRECTORY)
  add_custom_target(${target}_tiling_cargo
    COMMAND "${CMAKE_COMMAND}" -P "${folder}/cargo.cmake"
    BYPRODUCTS "${folder}/libtiling_crate.a" "${folder}/tiling_bridge.cpp"
      "${folder}/list_operators.cpp"
    WORKING_DIRECTORY "${crate}"
    VERBATIM USES_TERMINAL)
endfunction()

# Runs during the build. A copy is touched only if it changed, so that nothing is rebuilt in vain.
function(_tiling_run_cargo folder command)
  execute_process(COMMAND ${command} OUTPUT_VARIABLE events RESULT_VARIABLE status)
  if(NOT status EQUAL 0 OR NOT events MATCHES ".*\"filenames\":\\[\"([^\"]*\\.a)\"")
    message(FATAL_ERROR "tiling_link_crate: `cargo rustc` failed")
  endif()
  configure_file("${CMAKE_MATCH_1}" "${folder}/libtiling_crate.a" COPYONLY)

  if(NOT events MATCHES "\"name\":\"tiling_cann\",\"src_path\":\"([^\"]*)/src/lib\\.rs\"")
    message(FATAL_ERROR "tiling_link_crate: the crate exports nothing: make it depend on "
      "tiling-cann, and add `tiling_cann::export!();` to its lib.rs")
  endif()
  set(home "${CMAKE_MATCH_1}")
  string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${home}")
  file(GLOB headers "${pattern}/bridge/*.h" "${pattern}/include/*.h")
  set(hashes "")
  foreach(header IN LISTS headers)
    configure_file("${header}" "${folder}/" COPYONLY)
    file(MD5 "${header}" hash)
    string(APPEND hashes "// ${hash}\n")
  endforeach()
  # The headers are not known when the build is planned, so their changes must show in the sources.
  foreach(source IN ITEMS tiling_bridge.cpp list_operators.cpp)
    file(READ "${home}/bridge/${source}" text)
    file(WRITE "${folder}/draft" "${text}${hashes}")
    configure_file("${folder}/draft" "${folder}/${source}" COPYONLY)
  endforeach()
endfunction()

# The bridge is a target of its own, since CANN's projects compile theirs as C++11.
function(_tiling_add_bridge target folder toolkit)
  set(bridge ${target}_tiling_bridge)
  set(lister ${target}_tiling_list)
  add_library(${bridge} STATIC EXCLUDE_FROM_ALL "${folder}/tiling_bridge.cpp")
  target_include_directories(${bridge} SYSTEM PRIVATE "${toolkit}/include")

  # What would fail when CANN loads the library, such as a clash of names, fails the build instead.
  add_executable(${lister} EXCLUDE_FROM_ALL "${folder}/list_operators.cpp")
  target_link_libraries(${lister} PRIVATE
    -Wl,--whole-archive "${folder}/libtiling_crate.a" -Wl,--no-whole-archive -Wl,--gc-sections
    -lutil -lrt -lpthread -lm -ldl)
  if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(TARGET ${lister} POST_BUILD COMMAND ${lister} VERBATIM)
  endif()

  foreach(part IN ITEMS ${bridge} ${lister})
    target_compile_options(${part} PRIVATE
      -O2 -std=c++17 -fPIC -fvisibility=hidden -D_GLIBCXX_USE_CXX11_ABI=0)
    set_target_properties(${part} PROPERTIES CXX_STANDARD 17)
    add_dependencies(${part} ${target}_tiling_cargo)
    add_dependencies(${target} ${part})
  endforeach()
endfunction()

function(_tiling_link target folder toolkit)
  set(bridge "$<TARGET_FILE:${target}_tiling_bridge>")
  set(crate "${folder}/libtiling_crate.a")
  set(LINK_DEPENDS "${bridge}" "${crate}")
  set(LINK_DIRECTORIES "${toolkit}/lib64")
  set(LINK_OPTIONS
    # Nothing refers to an operator's object file, or to the bridge's.
    "SHELL:-Wl,--whole-archive \"${bridge}\" \"${crate}\" -Wl,--no-whole-archive"
    -Wl,--gc-sections
    # Libraries are loaded with RTLD_GLOBAL, and one must not call into another's Rust.
    -Wl,--exclude-libs,libtiling_crate.a
    -Wl,-Bsymbolic
    # CANN's table of tiling-data classes keeps pointers into the library after closing it.
    -Wl,-z,nodelete
    # With these the bridge's registrations win in any link order.
    -Wl,--wrap=_ZN4gert16OpImplRegisterV2C1EPKc
    -Wl,--wrap=_ZN4gert16OpImplRegisterV2C1ERKS0_
    -Wl,--wrap=_ZN4gert16OpImplRegisterV2C1EOS0_)

  # An archive that the target takes whole must not be named a second time.
  _tiling_linked_names(linked ${target})
  set(LINK_LIBRARIES "")
  if(NOT linked MATCHES "rt2_registry")
    list(APPEND LINK_LIBRARIES -Wl,--whole-archive,-lrt2_registry,--no-whole-archive)
  endif()
  if(NOT linked MATCHES "(^|;|lib|-l)tiling_api")
    list(APPEND LINK_LIBRARIES -ltiling_api)
  endif()
  # CANN's Python side finds functions of libregister through the library's handle.
  list(APPEND LINK_LIBRARIES -Wl,--push-state,--no-as-needed,-lregister,--pop-state
    -lexe_graph -lplatform -lmmpa -lutil -lrt -lpthread -lm -ldl)

  # Only a shared library is linked itself. Any other passes these on to the one that takes it.
  get_target_property(type ${target} TYPE)
  set(scope INTERFACE_)
  if(type MATCHES "SHARED|MODULE")
    set(scope "")
  endif()
  foreach(property IN ITEMS LINK_DEPENDS LINK_DIRECTORIES LINK_OPTIONS LINK_LIBRARIES)
    set_property(TARGET ${target} APPEND PROPERTY ${scope}${property} ${${property}})
  endforeach()

  # CMake refuses a library without a source, as one with only Rust tilings is.
  file(GENERATE OUTPUT "${folder}/empty.cpp" CONTENT "")
  set_property(TARGET ${target} APPEND PROPERTY SOURCES "${folder}/empty.cpp")
endfunction()

# Every word in the link settings of a target, and of the targets that those name.
function(_tiling_linked_names result target)
  set(names "")
  set(pending ${target})
  set(properties LINK_LIBRARIES LINK_OPTIONS LINK_FLAGS)
  while(NOT pending STREQUAL "")
    list(POP_FRONT pending name)
    if(name IN_LIST names)
      continue()
    endif()
    list(APPEND names "${name}")
    if(NOT TARGET "${name}")
      continue()
    endif()
    foreach(property IN LISTS properties)
      get_property(value TARGET ${name} PROPERTY ${property})
      string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*" words "${value}")
      list(APPEND pending ${words})
    endforeach()
    set(properties INTERFACE_LINK_LIBRARIES INTERFACE_LINK_OPTIONS)
  endwhile()
  list(REMOVE_AT names 0)
  set(${result} "${names}" PARENT_SCOPE)
endfunction()

set_property(GLOBAL PROPERTY TILING_MODULE "${CMAKE_CURRENT_LIST_FILE}")
cmake_policy(POP)
