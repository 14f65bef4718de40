package dev.toolgate.device;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.config.CeilingConfig.Denial;
import dev.toolgate.wire.Json;
import dev.toolgate.wire.Protocol;
import dev.toolgate.wire.Reply;
import java.util.function.UnaryOperator;

/** What becomes of one request. */
sealed interface Ruling {
  String DECISION = "dev.toolgate/decision";

  /** It goes to the server, and its result through the filter. */
  record Pass(UnaryOperator<ObjectNode> filter) implements Ruling {}

  /** It is answered here; {@code why} is for the local log, and may say more than the reply. */
  record Refuse(Reply reply, String why) implements Ruling {}

  static Ruling invalid(int code, String message) {
    return new Refuse(Reply.failure(code, message), message);
  }

  /** In the form that a client accepts of any tool. */
  static Ruling deniedCall(Denial denial) {
    ObjectNode result = Json.object();
    result.putArray("content").addObject().put("type", "text").put("text", text(denial));
    result.put("isError", true);
    if (denial.hiddenPath() == null) {
      result.putObject("_meta").set(DECISION, decision(denial));
    }
    return new Refuse(new Reply.Result(result), why(denial));
  }

  /** For a resource or a prompt, whose results cannot tell of an error. */
  static Ruling deniedRequest(Denial denial) {
    boolean hidden = denial.hiddenPath() != null;
    Reply.Failure failure =
        Reply.failure(hidden ? Protocol.RESOURCE_NOT_FOUND : Protocol.INVALID_PARAMS, text(denial));
    if (!hidden) {
      failure.error().putObject("data").set(DECISION, decision(denial));
    }
    return new Refuse(failure, why(denial));
  }

  private static ObjectNode decision(Denial denial) {
    return Json.object()
        .put("status", "denied")
        .put("stage", "ceiling")
        .put("rule", denial.rule())
        .put("reason", denial.reason());
  }

  private static String text(Denial denial) {
    return denial.hiddenPath() == null
        ? "Denied by this machine's ceiling (" + denial.rule() + "): " + denial.reason()
        : "ENOENT: no such file or directory, open '" + denial.hiddenPath() + "'";
  }

  private static String why(Denial denial) {
    return denial.rule() + ": " + denial.reason();
  }
}
