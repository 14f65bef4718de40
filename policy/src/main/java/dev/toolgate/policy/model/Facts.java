package dev.toolgate.policy.model;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a call touches, as worked out in code.
 *
 * @param commands the commands as the call gave them
 * @param parts the simple commands found in them
 * @param analysed false if some part of the call could not be worked out
 * @param parsed false if a command has a syntax error
 * @param risk the call's own risk, before any review
 */
public record Facts(
    ToolKind kind,
    @Nullable String workspace,
    @Nullable String cwd,
    List<String> commands,
    List<Part> parts,
    List<PathUse> paths,
    List<String> urls,
    boolean analysed,
    boolean parsed,
    Set<Hazard> hazards,
    Risk risk) {

  /** The form shown to the guardian's model, the API and the console. Secrets are not masked. */
  public ObjectNode toJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("kind", kind.toString()).put("workspace", workspace).put("cwd", cwd);
    commands.forEach(json.putArray("commands")::add);
    ArrayNode partList = json.putArray("parts");
    parts.forEach(part -> describe(part, partList.addObject()));
    ArrayNode pathList = json.putArray("paths");
    for (PathUse use : paths) {
      pathList
          .addObject()
          .put("path", use.path())
          .put("access", use.access().toString())
          .put("inWorkspace", use.inWorkspace());
    }
    urls.forEach(json.putArray("urls")::add);
    ArrayNode hazardList = json.putArray("hazards");
    hazards.stream().sorted().forEach(h -> hazardList.add(h.name().toLowerCase(Locale.ROOT)));
    return json.put("analysed", analysed).put("parsed", parsed).put("risk", risk.toString());
  }

  private static void describe(Part part, ObjectNode json) {
    ArrayNode words = json.putArray("words");
    for (Part.Term word : part.words()) {
      words.addObject().put("text", word.text()).put("role", word.role().toString());
    }
    json.put("verdict", part.verdict().toString()).put("rule", part.rule());
  }
}
