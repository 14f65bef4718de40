package dev.toolgate.access.credential;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.zxing.ReaderException;
import com.google.zxing.common.BitMatrix;
import com.google.zxing.qrcode.decoder.Decoder;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class QrTest {
  private static final String TEXT =
      "otpauth://totp/Toolgate:%3Cb%3E?secret=GEZDGNBVGY3TQOJQ&issuer=Toolgate";
  private static final int MARGIN = 4;

  @Test
  void theSvgScans() throws ReaderException {
    String svg = Qr.svg(TEXT);
    BitMatrix dots =
        new BitMatrix(
            Integer.parseInt(svg.replaceFirst(".*viewBox=\"0 0 (\\d+).*", "$1")) - 2 * MARGIN);
    Pattern.compile("M(\\d+) (\\d+)")
        .matcher(svg)
        .results()
        .forEach(
            dot ->
                dots.set(
                    Integer.parseInt(dot.group(1)) - MARGIN,
                    Integer.parseInt(dot.group(2)) - MARGIN));
    assertThat(new Decoder().decode(dots).getText()).isEqualTo(TEXT);
  }

  @Test
  void theTerminalDrawingScans() throws ReaderException {
    List<String> lines = Qr.terminal(TEXT).replaceAll("\033\\[[\\d;]*m", "").lines().toList();
    BitMatrix dots = new BitMatrix(lines.get(0).length() - 2 * MARGIN);
    for (int y = 0; y < dots.getHeight(); y++) {
      for (int x = 0; x < dots.getWidth(); x++) {
        if ((y % 2 == 0 ? "▀█" : "▄█").indexOf(lines.get((y + MARGIN) / 2).charAt(x + MARGIN))
            >= 0) {
          dots.set(x, y);
        }
      }
    }
    assertThat(new Decoder().decode(dots).getText()).isEqualTo(TEXT);
  }
}
