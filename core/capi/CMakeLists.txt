# Builds the C library with cargo. Install it, or take this folder in with add_subdirectory.
cmake_minimum_required(VERSION 3.21)

file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../../Cargo.toml" version REGEX "^version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(Tagtone VERSION ${version} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/RustTarget.cmake)

set(cargo_folder "${PROJECT_BINARY_DIR}/cargo")
if(DEFINED ENV{CARGO_TARGET_DIR})
  get_filename_component(cargo_folder "$ENV{CARGO_TARGET_DIR}" ABSOLUTE)
endif()
set(TAGTONE_RUST_TARGET "" CACHE STRING "Rust's name for the target, if the C compiler's flags do not tell")
set(TAGTONE_TARGET_DIR "${cargo_folder}" CACHE PATH "Where cargo builds")
find_program(TAGTONE_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)

set(rust_target "${TAGTONE_RUST_TARGET}")
set(rust_cpu "")
if(CMAKE_CROSSCOMPILING)
  tagtone_rust_target(derived_target derived_cpu)
  if(NOT rust_target OR rust_target STREQUAL derived_target)
    set(rust_target "${derived_target}")
    set(rust_cpu "${derived_cpu}")
  endif()
  if(NOT rust_target)
    message(FATAL_ERROR "Tagtone cannot tell Rust's target from this compiler and CMAKE_C_FLAGS. "
      "Name it, as in -DTAGTONE_RUST_TARGET=thumbv7em-none-eabihf. `rustup target list` has the names.")
  endif()
endif()

set(arguments --release --locked --package tagtone-capi --target-dir "${TAGTONE_TARGET_DIR}")
if(rust_target)
  string(STRIP "${rust_target} ${rust_cpu}" choice)
  message(STATUS "Tagtone is built for ${choice}")
  list(APPEND arguments --target ${rust_target})
endif()
if(rust_cpu)
  list(APPEND arguments --config "target.'${rust_target}'.rustflags=['-Ctarget-cpu=${rust_cpu}']")
endif()

# The soname's number changes only if the interface breaks.
set(kinds static shared)
set(static_name libtagtone.a)
# A parent project may have variables of these names.
foreach(name shared_name system_libraries link_options libraries copies)
  set(${name} "")
endforeach()
if(rust_target MATCHES "-none")
  set(kinds static)
  # Most of the archive is never called, and only this drops it.
  set(link_options -Wl,--gc-sections)
  list(APPEND arguments --no-default-features --crate-type staticlib)
elseif(APPLE)
  set(shared_name libtagtone.0.dylib)
  list(APPEND arguments -- "-Clink-arg=-Wl,-install_name,@rpath/${shared_name}")
elseif(UNIX)
  set(shared_name libtagtone.so.0)
  set(system_libraries -lpthread -ldl -lm)
  list(APPEND arguments -- "-Clink-arg=-Wl,-soname,${shared_name}")
else()
  message(FATAL_ERROR "Here, run `cargo build --release --package tagtone-capi` and link what it makes")
endif()

set(built "${TAGTONE_TARGET_DIR}/${rust_target}/release/libtagtone_capi")
set(static_suffix .a)
set(shared_suffix ${CMAKE_SHARED_LIBRARY_SUFFIX})
foreach(kind IN LISTS kinds)
  set(library "${PROJECT_BINARY_DIR}/${${kind}_name}")
  list(APPEND libraries "${library}")
  list(APPEND copies COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}${${kind}_suffix}" "${library}")
endforeach()
add_custom_target(tagtone_cargo ALL
  COMMAND "${TAGTONE_CARGO}" rustc ${arguments}
  ${copies}
  BYPRODUCTS ${libraries}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

# The same file defines the targets here and in the installed package.
set(_tagtone_libdir "${PROJECT_BINARY_DIR}")
set(_tagtone_includedir "${PROJECT_SOURCE_DIR}/include")
set(_tagtone_scope GLOBAL)
configure_file(cmake/TagtoneTargets.cmake.in TagtoneTargets.cmake @ONLY)
include("${PROJECT_BINARY_DIR}/TagtoneTargets.cmake")
foreach(kind IN LISTS kinds)
  add_dependencies(Tagtone::${kind} tagtone_cargo)
endforeach()

get_filename_component(models "${PROJECT_SOURCE_DIR}/../../models" ABSOLUTE)
set(Tagtone_MODEL_DIR "${models}" CACHE INTERNAL "The folder of the shipped models")
set(model_folder "${CMAKE_INSTALL_DATADIR}/tagtone")
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Tagtone")
configure_package_config_file(cmake/TagtoneConfig.cmake.in TagtoneConfig.cmake
  INSTALL_DESTINATION "${package_folder}"
  PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR model_folder)
write_basic_package_version_file(TagtoneConfigVersion.cmake COMPATIBILITY SameMajorVersion)

# Paths from the .pc file itself, so that the installed folder can be moved.
file(RELATIVE_PATH include_from_pc "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(RELATIVE_PATH data_from_pc "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_DATADIR}")
list(JOIN system_libraries " " private_libraries)
configure_file(cmake/tagtone.pc.in tagtone.pc @ONLY)

install(FILES include/tagtone.h TYPE INCLUDE)
install(FILES ${libraries} TYPE LIB)
install(FILES "${models}/small.tagtone" "${models}/nano.tagtone" "${models}/multi/multi.tagtone"
  "${models}/TERMS.md" DESTINATION "${model_folder}")
install(FILES "${PROJECT_BINARY_DIR}/tagtone.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
foreach(name Config ConfigVersion Targets)
  install(FILES "${PROJECT_BINARY_DIR}/Tagtone${name}.cmake" DESTINATION "${package_folder}")
endforeach()
if(shared_name)
  file(CREATE_LINK ${shared_name} "${PROJECT_BINARY_DIR}/libtagtone${shared_suffix}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/libtagtone${shared_suffix}" TYPE LIB)
endif()
