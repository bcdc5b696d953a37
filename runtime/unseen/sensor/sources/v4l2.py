"""A USB camera, or any other Video4Linux device."""

import os
import time

import av
import cv2
import numpy as np

from unseen.config.sources import Device
from unseen.errors import UnseenError
from unseen.sensor.decoding import Shape
from unseen.sensor.sources.control import ReadControl
from unseen.sensor.sources.sampling import Frames


def device_frames(device: Device, control: ReadControl) -> Frames:
    # OpenCV would wait ten seconds for each frame of a silent camera, and a pause with it.
    os.environ["OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT"] = "2"
    _check_access(device)
    capture = cv2.VideoCapture(device.path, cv2.CAP_V4L2)
    try:
        if not capture.isOpened():
            raise UnseenError(f"{device.path} is in use or is no camera; try the next number")
        due = 0.0
        while True:
            control.check()
            if not capture.grab():
                _check_access(device)
                time.sleep(0.05)
            elif (now := time.monotonic()) >= due:  # only these frames are decoded
                is_whole, image = capture.retrieve()
                if is_whole:
                    due = now + control.interval
                    frame = av.VideoFrame.from_ndarray(np.asarray(image, np.uint8), "bgr24")
                    yield now, frame, Shape(0, 1.0)
    finally:
        capture.release()


def _check_access(device: Device) -> None:
    if not os.access(device.path, os.F_OK):
        raise UnseenError(f"{device.path} not found; plug the camera in")
    if not os.access(device.path, os.R_OK | os.W_OK):
        raise UnseenError(f"no permission for {device.path}; add this user to the group video")
