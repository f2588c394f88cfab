# Builds the C library with cargo. Install it, or take this folder in with add_subdirectory.
cmake_minimum_required(VERSION 3.21)

file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../../Cargo.toml" version REGEX "^version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(Tagtone VERSION ${version} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(TAGTONE_RUST_TARGET "" CACHE STRING "Rust's name for the target, such as thumbv7em-none-eabihf")
set(TAGTONE_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
find_program(TAGTONE_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)

set(arguments --release --locked --package tagtone-capi --target-dir "${TAGTONE_TARGET_DIR}")
if(TAGTONE_RUST_TARGET)
  list(APPEND arguments --target ${TAGTONE_RUST_TARGET})
endif()

# The soname's number changes only if the interface breaks.
set(kinds static shared)
set(static_name libtagtone.a)
if(TAGTONE_RUST_TARGET MATCHES "-none")
  set(kinds static)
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

set(built "${TAGTONE_TARGET_DIR}/${TAGTONE_RUST_TARGET}/release/libtagtone_capi")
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

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Tagtone")
configure_package_config_file(cmake/TagtoneConfig.cmake.in TagtoneConfig.cmake
  INSTALL_DESTINATION "${package_folder}"
  PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(TagtoneConfigVersion.cmake COMPATIBILITY SameMajorVersion)

# Paths from the .pc file itself, so that the installed folder can be moved.
file(RELATIVE_PATH include_from_pc "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN system_libraries " " private_libraries)
configure_file(cmake/tagtone.pc.in tagtone.pc @ONLY)

install(FILES include/tagtone.h TYPE INCLUDE)
install(FILES ${libraries} TYPE LIB)
install(FILES "${PROJECT_BINARY_DIR}/tagtone.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
foreach(name Config ConfigVersion Targets)
  install(FILES "${PROJECT_BINARY_DIR}/Tagtone${name}.cmake" DESTINATION "${package_folder}")
endforeach()
if(shared_name)
  file(CREATE_LINK ${shared_name} "${PROJECT_BINARY_DIR}/libtagtone${shared_suffix}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/libtagtone${shared_suffix}" TYPE LIB)
endif()
