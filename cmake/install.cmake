# Installs the runtime, the engines, the config and the service. It runs at install time, when
# --prefix and DESTDIR are known. CMakeLists.txt sets DEVICE, VENV, ENGINES and CONFIGS.
cmake_policy(VERSION 3.22)

get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
if(NOT prefix MATCHES "^[-A-Za-z0-9_.+/]+$")
  message(FATAL_ERROR "The prefix '${prefix}' cannot go into a unit or a #! line. "
                      "Choose one with no spaces or signs.")
endif()
get_filename_component(build "${VENV}" DIRECTORY)
if(NOT EXISTS "${build}/runtime.stamp")
  message(FATAL_ERROR "Nothing is built yet. Run `cmake --build ${build}` first.")
endif()

# Any other prefix holds its own etc/ and var/, and nothing outside it is touched.
set(root "${prefix}")
if(prefix MATCHES "^/usr(/local)?$")
  set(root "")
endif()
set(home "${prefix}/lib/unseen")
set(config "${root}/etc/unseen/home.yaml")

# The service's user must be able to read all of it, whatever the umask.
set(read OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
set(enter ${read} OWNER_EXECUTE GROUP_EXECUTE WORLD_EXECUTE)
set(readable FILE_PERMISSIONS ${read} DIRECTORY_PERMISSIONS ${enter})

function(make_folder path)
  if(NOT IS_DIRECTORY "$ENV{DESTDIR}${path}")  # or its mode would be reset
    cmake_path(GET path PARENT_PATH parent)
    if(NOT parent STREQUAL path)
      make_folder("${parent}")
    endif()
    file(INSTALL DESTINATION "${path}" TYPE DIRECTORY MESSAGE_NEVER FILES "")
  endif()
endfunction()

function(install_text text path)
  message(STATUS "Installing: $ENV{DESTDIR}${path}")
  get_filename_component(folder "${path}" DIRECTORY)
  make_folder("${folder}")
  file(WRITE "$ENV{DESTDIR}${path}" "${text}")
  file(CHMOD "$ENV{DESTDIR}${path}" PERMISSIONS ${ARGN})
endfunction()

function(install_config name path)
  file(READ "${CONFIGS}/${name}" text)
  string(REGEX REPLACE "/(etc|var)/" "${root}/\\1/" text "${text}")
  string(REPLACE "/usr/local/bin/" "${prefix}/bin/" text "${text}")
  string(REPLACE "\ndevice: auto\n" "\ndevice: ${DEVICE}\n" text "${text}")
  install_text("${text}" "${path}" ${ARGN})
endfunction()

# Only a venv's scripts hold its path, so they stay behind. Old packages must not linger.
message(STATUS "Installing: $ENV{DESTDIR}${home}")
file(REMOVE_RECURSE "$ENV{DESTDIR}${home}")
make_folder("${home}/bin")
file(GLOB lib64 "${VENV}/lib64")
file(INSTALL "${VENV}/lib" ${lib64} "${VENV}/pyvenv.cfg" DESTINATION "${home}" MESSAGE_NEVER
     ${readable})
# The build's Python may itself be a link in some other venv.
file(REAL_PATH "${VENV}/bin/python" python)
file(CREATE_LINK "${python}" "$ENV{DESTDIR}${home}/bin/python" SYMBOLIC)
if(python MATCHES "^/(home|root)/" AND root STREQUAL "")
  message(WARNING "The service cannot see home folders, so it cannot start ${python}. "
                  "Configure a new build folder with -DPython3_EXECUTABLE=/usr/bin/python3.")
endif()
install_text("#!${home}/bin/python -s\nfrom unseen.cli.main import main\n\nmain()\n"
             "${prefix}/bin/unseen" ${enter})

make_folder("${root}/var/cache/unseen")
if(EXISTS "${ENGINES}")
  file(INSTALL "${ENGINES}" DESTINATION "${root}/var/cache/unseen" ${readable})
endif()

if(EXISTS "$ENV{DESTDIR}${config}" OR IS_SYMLINK "$ENV{DESTDIR}${config}")
  message(STATUS "Keeping: $ENV{DESTDIR}${config}")
else()
  install_config(home.yaml "${config}" OWNER_READ OWNER_WRITE GROUP_READ)
endif()
install_config(systemd/unseen.service "${prefix}/lib/systemd/system/unseen.service" ${read})
install_config(systemd/sysusers.conf "${prefix}/lib/sysusers.d/unseen.conf" ${read})
install_config(systemd/tmpfiles.conf "${prefix}/lib/tmpfiles.d/unseen.conf" ${read})

if(root STREQUAL "" AND "$ENV{DESTDIR}" STREQUAL "" AND EXISTS /run/systemd/system)
  foreach(step "systemd-sysusers;unseen.conf" "systemd-tmpfiles;--create;unseen.conf"
               "systemctl;daemon-reload" "systemctl;try-restart;unseen.service")
    execute_process(COMMAND ${step} COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
  message(STATUS "Name the cameras in ${config}, then: sudo systemctl enable --now unseen")
else()
  message(STATUS "The service was not registered with systemd. To run it by hand: "
                 "${prefix}/bin/unseen serve --config ${config}")
endif()
