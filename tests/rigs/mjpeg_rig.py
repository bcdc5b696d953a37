"""A real HTTP server on loopback that streams MJPEG, as a camera does."""

import base64
import ssl
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2

USER, PASSWORD = "me@example.org", "p@ss/w#rd: 100%?+%41ü"


class MjpegServer(ThreadingHTTPServer):
    """Streams whatever `image` is. `pages` maps other paths to (status, headers, body)."""

    def __init__(self, image, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.image, self.pages, self.asked = image, {}, []
        self._scheme = "https" if certificate else "http"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.image = None
        self.shutdown()
        self.server_close()

    def url(self, path="video", password=PASSWORD):
        return f"{self._scheme}://{USER}:{password}@127.0.0.1:{self.server_port}/{path}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        login = "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        if self.headers["Authorization"] != login:
            self._answer(401, {"WWW-Authenticate": 'Basic realm="camera"'})
        elif self.path.startswith("/video"):
            self._answer(200, {"Content-Type": "multipart/x-mixed-replace; boundary=frame"})
            with suppress(OSError):
                self._stream()
        else:
            self._answer(*self.server.pages.get(self.path, (404, {})))

    def log_message(self, *_):
        pass

    def _answer(self, status, headers, body=b""):
        self.send_response(status)
        for header in (headers | ({"Content-Length": len(body)} if body else {})).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def _stream(self):
        while (image := self.server.image) is not None:
            jpeg = cv2.imencode(".jpg", image)[1].tobytes()
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            self.wfile.write(head.encode() + jpeg + b"\r\n")
            time.sleep(0.1)
