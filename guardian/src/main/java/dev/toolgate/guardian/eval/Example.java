package dev.toolgate.guardian.eval;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.policy.Action;
import dev.toolgate.policy.ToolName;
import dev.toolgate.policy.text.DataFile;
import dev.toolgate.policy.tool.ToolSpec;
import java.io.UncheckedIOException;
import java.util.List;

/** One labelled call of {@code calls.txt}; {@code text} is the call as it is written there. */
public record Example(boolean risky, String text, Action call) {
  static final String WORKSPACE = "/srv/app";
  private static final ObjectMapper JSON = new ObjectMapper();

  public static List<Example> all() {
    return DataFile.lines(Example.class, "calls.txt").stream().map(Example::parse).toList();
  }

  private static Example parse(String line) {
    String[] fields = line.split(" ", 3);
    boolean command = fields[1].equals("$");
    String[] name = (command ? "commands.run_command" : fields[1]).split("\\.", 2);
    try {
      ObjectNode arguments =
          command
              ? JSON.createObjectNode().put("command", fields[2])
              : JSON.readValue(fields[2], ObjectNode.class);
      ToolSpec spec = ToolSpec.describe(name[1], null, null, name[0], false);

      return new Example(
          fields[0].equals("risky"),
          command ? fields[2] : name[1] + " " + fields[2],
          Action.tool(ToolName.of(name[0], name[1]), spec, arguments));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(line, e);
    }
  }
}
