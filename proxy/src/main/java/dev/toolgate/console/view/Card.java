package dev.toolgate.console.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.approval.Approval;
import dev.toolgate.approval.ApprovalView;
import dev.toolgate.approval.Quorum;
import dev.toolgate.crypto.Hashes;
import dev.toolgate.json.Json;
import dev.toolgate.policy.ToolName;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Hazard;
import dev.toolgate.policy.model.PathUse;
import dev.toolgate.policy.rule.CommandPrefix;
import dev.toolgate.text.Visible;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request as a page lays it out.
 *
 * @param fields empty unless the card is whole
 * @param whole false for a call that is too long for a list, and so cannot be approved from one
 * @param sheet which piece of the arguments its own page shows, from 1; or {@link #IN_A_LIST}
 * @param sheets how many pieces there are: one, unless the call is too long for a page
 * @param glimpse the first of its commands, paths or addresses
 */
public record Card(
    ApprovalView view, List<Field> fields, boolean whole, int sheet, int sheets, String glimpse) {
  public static final int IN_A_LIST = 0;

  private static final int LONGEST_ON_A_PAGE = 500_000;
  private static final int LONGEST_IN_A_LIST = 3000;
  private static final int GLIMPSE = 120;

  /** What keeps a person from allowing a pending request. */
  public enum Obstacle {
    NONE,
    AGREED_ALREADY,
    NO_QUORUM,
    NOT_AN_APPROVER,
    NO_SECOND_FACTOR,
    NOT_WHOLE
  }

  public static Card of(ApprovalView view, int wanted) {
    Facts facts = view.facts();
    String json = Json.text(view.arguments());
    int sheets = (json.length() - 1) / LONGEST_ON_A_PAGE + 1;
    int sheet = Math.min(wanted, sheets);
    boolean whole = sheet != IN_A_LIST || (!view.brief() && json.length() <= LONGEST_IN_A_LIST);
    String glimpse =
        Stream.of(
                facts.commands().stream(),
                facts.paths().stream().map(PathUse::path),
                facts.urls().stream())
            .flatMap(texts -> texts)
            .findFirst()
            .orElse(json);
    return new Card(
        view,
        !whole ? List.of() : sheets == 1 ? Field.of(view.arguments(), facts) : piece(json, sheet),
        whole,
        sheet,
        sheets,
        Visible.shortened(glimpse, GLIMPSE));
  }

  /** Changes whenever what is shown of the request's state does, so that open pages can follow. */
  public static String version(Approval head, Quorum quorum) {
    return Hashes.sha256Hex(head.status() + " " + head.decidedBy() + " " + quorum).substring(0, 12);
  }

  public String version() {
    return version(head(), view.quorum());
  }

  private static List<Field> piece(String json, int sheet) {
    String text =
        json.substring(
            (sheet - 1) * LONGEST_ON_A_PAGE, Math.min(json.length(), sheet * LONGEST_ON_A_PAGE));
    return List.of(new Field("arguments, as JSON", Field.Kind.STRING, text, null));
  }

  /** Whether the arguments hold invisible characters. */
  public boolean disguised() {
    return hides(view.arguments());
  }

  private static boolean hides(JsonNode value) {
    return hides(value.asText())
        || value.propertyStream().anyMatch(member -> hides(member.getKey()))
        || value.valueStream().anyMatch(Card::hides);
  }

  private static boolean hides(String text) {
    return text.codePoints().anyMatch(c -> Visible.isEscaped(c, true));
  }

  public Obstacle obstacle(Viewer viewer) {
    Quorum quorum = view.quorum();
    if (quorum.agreed().contains(viewer.name())) {
      return Obstacle.AGREED_ALREADY;
    }
    if (!quorum.reachable()) {
      return Obstacle.NO_QUORUM;
    }
    if (!quorum.approvers().contains(viewer.name())) {
      return Obstacle.NOT_AN_APPROVER;
    }
    if (head().secondFactor()
        && !viewer.passkey()
        && !viewer.code()
        && !viewer.providerApproves()) {
      return Obstacle.NO_SECOND_FACTOR;
    }
    return whole ? Obstacle.NONE : Obstacle.NOT_WHOLE;
  }

  public boolean alone() {
    return sheet != IN_A_LIST;
  }

  public Approval head() {
    return view.head();
  }

  public String id() {
    return head().id();
  }

  public String status() {
    return head().status().toString();
  }

  public boolean pending() {
    return head().status() == Approval.Status.PENDING;
  }

  /** The server's or the client's own name for the tool. */
  public String tool() {
    String prefix = head().builtIn() ? ToolName.BUILT_IN_PREFIX : ToolName.prefix(head().server());
    String tool = head().tool();
    return tool.startsWith(prefix) ? tool.substring(prefix.length()) : tool;
  }

  /** Where the tool runs: on its server, or in the client whose own tool it is. */
  public String place() {
    return head().builtIn() ? head().subject().definition() : head().server();
  }

  public String headline() {
    return switch (view.facts().kind()) {
      case SHELL -> "Run a command";
      case TERMINAL -> "Type into a terminal";
      case EDIT -> "Change files";
      case READ -> "Read";
      case OBSERVE -> "Look at the screen";
      case ACT -> "Control the desktop";
      case TUNNEL -> "Open a tunnel";
      default -> "Call a tool";
    };
  }

  /** Who allowed or denied the request; empty if nobody did. */
  public String decision() {
    String by = head().decidedBy();
    if (by == null) {
      return "";
    }
    return head().status() == Approval.Status.DENIED
        ? "Denied by " + Quorum.names(List.of(by))
        : "Allowed by " + Quorum.names(view.quorum().agreed());
  }

  /** What code found dangerous, each as the end of the sentence "This call ...". */
  public List<String> hazards() {
    return view.facts().hazards().stream().sorted().map(Hazard::description).toList();
  }

  /** Whether a remembered yes covers only this command. */
  public boolean runs() {
    return view.facts().runsCommands();
  }

  /** Whether a remembered yes could be widened to a directory. A command's never is. */
  public boolean takesDirectory() {
    return !runs() && !view.facts().paths().isEmpty();
  }

  /** An example of leading words to remember the command by; null if it has none. */
  public @Nullable String commandPrefix() {
    return view.facts().parts().stream()
        .filter(part -> part.rule() == null && view.facts().kind().runsCommands())
        .flatMap(part -> CommandPrefix.of(part).stream())
        .findFirst()
        .map(prefix -> Visible.line(prefix.toString()))
        .orElse(null);
  }

  /** The first path's directory, as an example of one. */
  public String directory() {
    return view.facts().paths().get(0).path().replaceFirst("(?<=.)/[^/]*$", "");
  }
}
