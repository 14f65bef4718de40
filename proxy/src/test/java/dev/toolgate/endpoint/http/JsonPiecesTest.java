package dev.toolgate.endpoint.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.json.Json;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;

class JsonPiecesTest {
  @Test
  void piecesAreSmallAndAddUpToTheWhole() {
    ObjectNode tree = Json.readObject("{\"a\\\"\":{},\"b\":[],\"n\":1.10}");
    tree.put("text", "x" + "😀".repeat(100_000) + "한\"\n\ud800".repeat(50_000));
    ArrayNode many = tree.putArray("many").add("y".repeat(JsonPieces.PIECE));
    for (int i = 0; i < 100_000; i++) {
      many.addObject().put("i", i);
    }
    JsonPieces pieces = new JsonPieces(new byte[0], tree, new byte[0]);
    ByteArrayOutputStream all = new ByteArrayOutputStream();

    while (!pieces.done()) {
      ByteBuf piece = Unpooled.buffer();
      pieces.writeNext(piece);
      assertThat(piece.readableBytes()).isLessThan(8 * JsonPieces.PIECE);
      all.writeBytes(ByteBufUtil.getBytes(piece));
    }

    assertThat(all.toByteArray()).isEqualTo(Json.bytes(tree));
  }

  @Test
  void longNumberIsWrittenAsItIs() {
    String text = "[" + "7".repeat(3 * JsonPieces.PIECE) + "]";
    ByteBuf out = Unpooled.buffer();

    new JsonPieces(new byte[0], Json.read(text), new byte[0]).writeNext(out);

    assertThat(Json.read(ByteBufUtil.getBytes(out))).isEqualTo(Json.read(text));
  }
}
