package dev.toolgate.guardian;

import dev.toolgate.guardian.screen.Secrets;
import dev.toolgate.policy.model.Access;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Hazard;
import dev.toolgate.policy.model.Part;
import dev.toolgate.policy.model.PathUse;
import dev.toolgate.policy.model.WordRole;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A call's hazards: those that the firewall found in each simple command, and those that only
 * several together make. The latter are worked out here, so that they cost nothing with no
 * guardian.
 */
final class CoreRules {
  /** What {@link Facts} shows for a value that is known only when the command runs. */
  private static final String UNKNOWN = "…";

  private static final Set<String> FETCHERS = Set.of("curl", "wget", "aria2c", "http", "xh");
  private static final Set<String> SOCKETS = Set.of("nc", "ncat", "netcat", "socat");
  private static final Set<String> PRINTERS = Set.of("echo", "printf");
  private static final Pattern INTERPRETER =
      Pattern.compile("(ba|da|z|k)?sh|source|\\.|python[\\d.]*|node|perl|ruby|php|pwsh");
  private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\{|env:)?([A-Z][A-Z\\d_]*+)");
  private static final Pattern THIS_MACHINE =
      Pattern.compile("(\\w+://)?(localhost|127\\.0\\.0\\.1|\\[::1])(:[\\d…]+)?(/|$)");

  private CoreRules() {}

  static Set<Hazard> hazards(Facts facts) {
    Set<Hazard> found = EnumSet.noneOf(Hazard.class);
    found.addAll(facts.hazards());
    if (deletesWhatItFindsOutside(facts)) {
      found.add(Hazard.DELETE_OUTSIDE_WORKSPACE);
    }
    if (runsWhatItDownloads(facts.parts())) {
      found.add(Hazard.DOWNLOAD_TO_INTERPRETER);
    }
    if (exposesTheEnvironment(facts)) {
      found.add(Hazard.CREDENTIALS);
    }
    return found;
  }

  /** As in {@code rm $(ls ../other)}. */
  private static boolean deletesWhatItFindsOutside(Facts facts) {
    return facts.workspace() != null
        && paths(facts, Access.DELETE).anyMatch(use -> use.path().startsWith(UNKNOWN))
        && paths(facts, Access.READ)
            .anyMatch(use -> !use.inWorkspace() && !use.path().startsWith(UNKNOWN));
  }

  /** As in {@code curl -o x.sh URL && bash x.sh}. Files are told apart by their names alone. */
  private static boolean runsWhatItDownloads(List<Part> parts) {
    Set<String> saved = new HashSet<>();
    for (Part part : parts) {
      if (FETCHERS.contains(program(part))) {
        words(part, WordRole.WRITE, WordRole.URL)
            .map(word -> fileName(word.split("\\?", 2)[0]))
            .forEach(saved::add);
        saved.removeAll(Set.of("", UNKNOWN));
      } else if (codeFiles(part).map(CoreRules::fileName).anyMatch(saved::contains)) {
        return true;
      }
    }
    return false;
  }

  /** An interpreter's script, or a program that is given by its path. */
  private static Stream<String> codeFiles(Part part) {
    if (!INTERPRETER.matcher(program(part)).matches()) {
      return words(part, WordRole.PROGRAM).filter(word -> word.contains("/"));
    }
    // What follows a script, a module or inline code is that code's input.
    return words(part, WordRole.READ, WordRole.NAMED, WordRole.DATA).limit(1);
  }

  /** Prints or sends a variable that is named like a secret, or sends them all. */
  private static boolean exposesTheEnvironment(Facts facts) {
    boolean expandsSecret =
        facts.commands().stream()
            .flatMap(command -> VARIABLE.matcher(command).results())
            .anyMatch(variable -> Secrets.isSecretsName(variable.group(1)));
    boolean sends = facts.parts().stream().anyMatch(CoreRules::sends);
    for (Part part : facts.parts()) {
      String program = program(part);
      boolean exposes =
          switch (program) {
            case "env", "set" -> sends && part.words().size() == 1;
            case "printenv" ->
                (sends && part.words().size() == 1)
                    || words(part, WordRole.DATA).anyMatch(Secrets::isSecretsName);
            default ->
                expandsSecret
                    && (PRINTERS.contains(program) || sends(part))
                    && !part.words().stream().allMatch(Part.Term::known);
          };
      if (exposes) {
        return true;
      }
    }
    return false;
  }

  private static boolean sends(Part part) {
    return SOCKETS.contains(program(part))
        || (FETCHERS.contains(program(part))
            && words(part, WordRole.URL).anyMatch(url -> !THIS_MACHINE.matcher(url).lookingAt()));
  }

  private static Stream<PathUse> paths(Facts facts, Access access) {
    return facts.paths().stream().filter(use -> use.access() == access);
  }

  private static String program(Part part) {
    return words(part, WordRole.PROGRAM).findFirst().map(CoreRules::fileName).orElse("");
  }

  private static Stream<String> words(Part part, WordRole... roles) {
    return part.words().stream()
        .filter(word -> List.of(roles).contains(word.role()))
        .map(Part.Term::text);
  }

  /** Also of a redirection's target. */
  private static String fileName(String word) {
    return word.substring(Math.max(word.lastIndexOf('/'), word.lastIndexOf('>')) + 1);
  }
}
