package dev.toolgate.access.credential;

import com.google.zxing.BarcodeFormat;
import com.google.zxing.WriterException;
import com.google.zxing.common.BitMatrix;
import com.google.zxing.qrcode.QRCodeWriter;

/** Draws a QR code, always dark on light, whatever the page's or the terminal's colours. */
public final class Qr {
  private static final String BLACK_ON_WHITE = "\033[30;107m";
  private static final String PLAIN = "\033[0m";

  private Qr() {}

  /** An {@code svg} element that scales to its box. It holds nothing of the text but its shape. */
  public static String svg(String text) {
    BitMatrix dots = encode(text);
    int size = dots.getWidth();
    StringBuilder path = new StringBuilder();
    for (int y = 0; y < size; y++) {
      for (int x = 0; x < size; x++) {
        if (dots.get(x, y)) {
          path.append('M').append(x).append(' ').append(y).append("h1v1h-1z");
        }
      }
    }
    return ("<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %1$s %1$s\" role=\"img\""
            + " aria-label=\"QR code\" shape-rendering=\"crispEdges\">"
            + "<rect width=\"%1$s\" height=\"%1$s\" fill=\"#fff\"/><path d=\"%2$s\"/></svg>")
        .formatted(size, path);
  }

  /** Lines of block characters, two rows of dots to a line. */
  public static String terminal(String text) {
    BitMatrix dots = encode(text);
    int size = dots.getWidth();
    StringBuilder lines = new StringBuilder();
    for (int y = 0; y < size; y += 2) {
      lines.append(BLACK_ON_WHITE);
      for (int x = 0; x < size; x++) {
        int upper = dots.get(x, y) ? 1 : 0;
        int lower = y + 1 < size && dots.get(x, y + 1) ? 2 : 0;
        lines.append(" ▀▄█".charAt(upper + lower));
      }
      lines.append(PLAIN).append('\n');
    }
    return lines.toString();
  }

  private static BitMatrix encode(String text) {
    try {
      return new QRCodeWriter().encode(text, BarcodeFormat.QR_CODE, 0, 0);
    } catch (WriterException e) {
      throw new IllegalArgumentException("too long for a QR code", e);
    }
  }
}
