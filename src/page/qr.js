// The QR code of a link. Its library is loaded on first use, since an invited friend needs none.

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string} link
 */
export async function drawQr(canvas, link) {
  const library = await import("./vendor/lean-qr.js").catch(() => null);
  canvas.hidden = !library;
  library?.generate(link).toCanvas(canvas, { on: [0, 0, 0], off: [255, 255, 255] });
}
