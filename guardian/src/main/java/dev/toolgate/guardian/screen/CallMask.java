package dev.toolgate.guardian.screen;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Part;
import dev.toolgate.policy.model.WordRole;
import dev.toolgate.policy.tool.TextRewriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Masks all that is shown of one call. It knows the passwords in the call's parsed commands, so it
 * masks them whole, and leaves the rest to {@link Secrets}.
 *
 * <p>A mask must not hide a command. So a password counts only if it is no other word of the call
 * and holds no word of another command, and it is masked in a command's text only after its lead.
 */
public final class CallMask {
  private static final int MOST_PASSWORDS = 32;
  private static final int LONGEST_PASSWORD = 256;
  private static final Pattern BETWEEN_TOKENS = Pattern.compile("[^\\p{L}\\p{N}]+");
  private static final Pattern QUOTING = Pattern.compile("['\"\\\\]");
  private static final Pattern ESCAPES = Pattern.compile("\\$'[^'\\\\]{0,256}\\\\");

  /** The members of facts and records whose texts come from the call's words. */
  private static final Set<String> QUOTE_THE_CALL =
      Set.of("parts", "text", "path", "urls", "reason", "error");

  /** For what belongs to no call. */
  public static final CallMask NONE = new CallMask(List.of(), List.of(), Set.of());

  /** The texts that the parser has read, in which a password may hold blanks and signs. */
  private final List<String> commands;

  private final List<Password> passwords;
  private final Set<String> plainOptions;

  private record Candidate(Password password, Part part, Part.Term word) {}

  private CallMask(List<String> commands, List<Password> passwords, Set<String> plainOptions) {
    this.commands = commands;
    this.passwords = passwords;
    this.plainOptions = plainOptions;
  }

  public static CallMask of(Facts facts) {
    List<Part> parts = facts.parts();
    List<Candidate> candidates = new ArrayList<>(0);
    Set<String> plain = new HashSet<>(0);
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      for (PasswordWords.Place place :
          PasswordWords.in(part, i + 1 < parts.size() ? parts.get(i + 1) : null)) {
        if (place.end() - place.start() <= LONGEST_PASSWORD && candidates.size() < MOST_PASSWORDS) {
          candidates.add(
              new Candidate(password(part, place), part, part.words().get(place.index())));
        }
      }
      if (PasswordWords.takesNone(part)) {
        for (Part.Term word : part.words()) {
          if (word.role() == WordRole.OPTION) {
            plain.add(word.text());
          }
        }
      }
    }

    if (candidates.isEmpty()) {
      return new CallMask(List.of(), List.of(), plain);
    }
    candidates.forEach(candidate -> plain.remove(candidate.word().text()));
    List<String> commands = new ArrayList<>(facts.commands());
    parts.stream()
        .flatMap(part -> part.words().stream())
        .filter(word -> word.role() == WordRole.COMMAND)
        .forEach(word -> commands.add(word.text()));
    return new CallMask(commands, safe(candidates, facts), plain);
  }

  private static Password password(Part part, PasswordWords.Place place) {
    String word = part.words().get(place.index()).text();
    String value = word.substring(place.start(), place.end());
    if (place.start() > 0) {
      return new Password(word.substring(0, place.start()), false, value);
    }
    String before = part.words().get(place.index() - 1).text().replaceAll("['\"})]+$", "");
    String lead = before.substring(before.lastIndexOf('$') + 1);
    return new Password(lead.isEmpty() || lead.endsWith("…") ? ")" : lead, true, value);
  }

  /** The passwords whose masks can hide nothing else, the longest first. */
  @SuppressWarnings("ReferenceEquality") // Equal words in two places are not the same word.
  private static List<Password> safe(List<Candidate> candidates, Facts facts) {
    // Escapes can spell a word in ways that no comparison of tokens would see.
    boolean understood =
        facts.analysed() && facts.commands().stream().noneMatch(ESCAPES.asPredicate());
    List<Candidate> left = new ArrayList<>(candidates);
    left.removeIf(
        candidate ->
            !understood
                && (!candidate.password().inert()
                    || candidate.password().value().matches("[a-z/.-]*")));
    List<Set<String>> values = new ArrayList<>();
    List<Set<String>> shortest = new ArrayList<>();
    for (Candidate candidate : left) {
      List<String> forms = candidate.password().forms();
      values.add(tokens(forms.get(0)));
      shortest.add(tokens(forms.get(forms.size() - 1)));
    }
    for (Part part : facts.parts()) {
      for (Part.Term word : left.isEmpty() ? List.<Part.Term>of() : part.words()) {
        if (word.role() == WordRole.COMMAND
            || candidates.stream().anyMatch(candidate -> candidate.word() == word)) {
          continue;
        }
        Set<String> other = tokens(word.text());
        for (int i = left.size() - 1; i >= 0 && !other.isEmpty(); i--) {
          Candidate candidate = left.get(i);
          boolean holdsIt =
              candidate.part() != part
                  && word.role() != WordRole.OPTION
                  && !candidate.password().inert()
                  && values.get(i).containsAll(other);
          if (holdsIt || (!shortest.get(i).isEmpty() && other.containsAll(shortest.get(i)))) {
            left.remove(i);
            values.remove(i);
            shortest.remove(i);
          }
        }
      }
    }
    return left.stream()
        .map(Candidate::password)
        .filter(password -> isSpelt(password, facts))
        .distinct()
        .sorted(Comparator.comparing(password -> -password.value().length()))
        .toList();
  }

  /** A word that a variable or a substitution fills is not in the command's text. */
  private static boolean isSpelt(Password password, Facts facts) {
    return facts.commands().stream()
        .anyMatch(text -> !password.maskIn(text, text.length(), false).equals(text));
  }

  private static Set<String> tokens(String text) {
    return BETWEEN_TOKENS
        .splitAsStream(QUOTING.matcher(text).replaceAll(""))
        .filter(token -> !token.isEmpty())
        .collect(Collectors.toSet());
  }

  /** The call's own arguments. Returns the same tree if it is clean. */
  public JsonNode arguments(JsonNode arguments) {
    return Secrets.mask(
        passwords.isEmpty() ? arguments : new Words(false).rewrite(arguments), plainOptions);
  }

  /** What Toolgate has made of the call, such as its facts or a record's detail. */
  public JsonNode derived(JsonNode tree) {
    return Secrets.mask(passwords.isEmpty() ? tree : new Words(true).rewrite(tree), plainOptions);
  }

  /** A finding's reason, or another text that quotes the call's words, without its passwords. */
  public String reason(String text) {
    String masked = text;
    for (Password password : passwords) {
      masked = password.maskAnywhere(masked);
    }
    return masked;
  }

  private String inArgument(String text) {
    String masked = text;
    for (Password password : passwords) {
      // A here-document's lines are no words, so nothing shows what a mask would cover in them.
      int body = masked.contains("<<") ? masked.indexOf('\n', masked.indexOf("<<")) : -1;
      String tried =
          password.maskIn(masked, body < 0 || password.inert() ? masked.length() : body, false);
      if (password.inert() || (!tried.equals(masked) && isCommand(text))) {
        masked = tried;
      }
    }
    return masked;
  }

  private boolean isCommand(String text) {
    return commands.stream().anyMatch(command -> command.contains(text));
  }

  /** Masks a tree's texts, of which some may be the single words of a command. */
  private final class Words implements TextRewriter {
    private final boolean derived;
    private String previous = "";
    private @Nullable String listKey;

    Words(boolean derived) {
      this.derived = derived;
    }

    @Override
    public void beginList(@Nullable JsonNode owner, String key) {
      listKey = key;
      previous = owner == null ? "" : owner.path("command").asText();
    }

    @Override
    public String value(@Nullable JsonNode owner, String key, String text) {
      if (derived && key.equals("commands")) {
        return inArgument(text);
      }
      if (key.equals(listKey) || (derived && key.equals("text"))) {
        String before = previous;
        previous = text;
        for (Password password : passwords) {
          String lead = password.ownWord() ? "" : password.lead();
          if (text.equals(lead + password.value())
              && (derived || !password.ownWord() || before.endsWith(password.lead()))) {
            return lead + Secrets.MASK;
          }
        }
      }
      if (!derived) {
        return inArgument(text);
      }
      // A password such as "admin" must not hide the name of a user or a policy.
      return QUOTE_THE_CALL.contains(key) ? reason(text) : text;
    }
  }
}
