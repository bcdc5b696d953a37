# On a Jetson, adds TensorRT and pycuda to VENV and builds the engines for CONFIG.
cmake_minimum_required(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/jetpack.cmake")

function(ask_python variable code)
  execute_process(COMMAND "${VENV}/bin/python" -c "${code}" OUTPUT_VARIABLE answer
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()

function(run failure)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "${failure}")
  endif()
endfunction()

ask_python(profile "from unseen.config.profiles import profile_for
print(profile_for('${DEVICE}').name)")
if(profile STREQUAL "cpu")
  message(STATUS "The profile is cpu, which needs no engines")
  return()
endif()

need_jetpack(FATAL_ERROR "${profile}")
run("${VENV} could not be opened to JetPack's packages."
    "${Python3_EXECUTABLE}" -m venv --system-site-packages --without-pip "${VENV}")

ask_python(extra "from importlib.metadata import requires
print(*(line.split(';')[0] for line in requires('unseen') if 'jetson' in line), sep=';')")
set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin")  # pycuda finds CUDA by nvcc
set(ENV{PYTHONNOUSERSITE} 1)  # the service cannot see ~/.local
run("pycuda did not build. It needs `sudo apt install nvidia-jetpack python3-dev build-essential`."
    "${VENV}/bin/python" -m pip install --quiet --disable-pip-version-check ${extra})

run("No engines were built for ${profile}. Mend the cause above, or use -DUNSEEN_DEVICE=cpu."
    "${VENV}/bin/unseen" build-engines --config "${CONFIG}")
