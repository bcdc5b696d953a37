# Reports, at `level`, if this Python cannot find JetPack's TensorRT.
function(need_jetpack level profile)
  execute_process(
    COMMAND "${Python3_EXECUTABLE}" -c "import importlib.util as i; exit(not i.find_spec('tensorrt'))"
    RESULT_VARIABLE missing)
  if(missing)
    message(${level}
      " No engines can be built for ${profile}: ${Python3_EXECUTABLE} has no TensorRT.\n"
      " Build on the Jetson itself, after `sudo apt install nvidia-jetpack`,\n"
      " or configure with -DUNSEEN_DEVICE=cpu.")
  endif()
endfunction()
