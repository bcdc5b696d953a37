// An on-screen keyboard covers the page without resizing it, so the page fits what is left.

const KEYBOARD_PIXELS = 150;

function fit() {
  const { height, offsetTop, scale } = visualViewport;
  const root = document.documentElement;
  // Zooming shrinks the visual viewport too.
  const isCovered = scale < 1.01 && root.clientHeight - height > KEYBOARD_PIXELS;
  root.classList.toggle("keyboard", isCovered);
  root.style.setProperty("--visible-top", isCovered ? `${offsetTop}px` : "");
  root.style.setProperty("--visible-height", isCovered ? `${height}px` : "");
}

visualViewport.addEventListener("resize", fit);
visualViewport.addEventListener("scroll", fit);
