package dev.toolgate.policy.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What a parser found, one line for each simple command, inner ones first. A word has its quotes
 * resolved, {@code ␣} for a space, and a short sign for each expansion. A redirection stands last,
 * and a compound command's are a line of their own.
 */
final class Outline {
  private final List<String> lines = new ArrayList<>();

  private Outline() {}

  static List<String> of(Script script) {
    Outline outline = new Outline();
    outline.node(script.body());
    return outline.lines;
  }

  static String text(String value) {
    return value.replace(' ', '␣').replace('\n', '↵');
  }

  private void node(Node node) {
    if (node instanceof Node.Simple simple) {
      List<String> terms = new ArrayList<>(words(simple.assignments()));
      terms.addAll(words(simple.words()));
      line(terms, simple.redirects());
    } else if (node instanceof Node.Redirected redirected) {
      node(redirected.body());
      line(new ArrayList<>(), redirected.redirects());
    } else if (node instanceof Node.Sequence sequence) {
      sequence.items().forEach(this::node);
    } else if (node instanceof Node.Pipeline pipeline) {
      pipeline.stages().forEach(this::node);
    } else if (node instanceof Node.Choice choice) {
      choice.branches().forEach(this::node);
    } else if (node instanceof Node.Chain chain) {
      node(chain.first());
      chain.rest().forEach(link -> node(link.command()));
    } else if (node instanceof Node.Subshell subshell) {
      node(subshell.body());
    } else if (node instanceof Node.Definition function) {
      node(function.body());
    } else if (node instanceof Node.While loop) {
      node(loop.condition());
      node(loop.body());
    } else if (node instanceof Node.ForEach loop) {
      words(loop.values());
      node(loop.body());
    } else {
      words(((Node.Expansion) node).words());
    }
  }

  private void line(List<String> terms, List<Redirect> redirects) {
    for (Redirect redirect : redirects) {
      String operator =
          switch (redirect.kind()) {
            case READ -> "<";
            case WRITE -> ">";
            case DUPLICATE_INPUT -> "<&";
            case DUPLICATE_OUTPUT -> ">&";
            case TEXT -> "<<";
          };
      terms.add(operator + word(redirect.target()));
    }
    lines.add(String.join(" ", terms));
  }

  private List<String> words(List<Word> words) {
    return words.stream().map(this::word).toList();
  }

  private String word(Word word) {
    return word.pieces().stream().map(this::piece).collect(Collectors.joining());
  }

  private String piece(Word.Piece piece) {
    if (piece instanceof Word.Text text) {
      return text(text.value());
    }
    if (piece instanceof Word.Variable variable) {
      word(variable.operand());
      return "‹" + variable.name() + "›";
    }
    if (piece instanceof Word.Output output) {
      node(output.body());
      return "‹out›";
    }
    if (piece instanceof Word.Pipe pipe) {
      node(pipe.body());
      return "‹pipe›";
    }
    if (piece instanceof Word.Array array) {
      return "‹" + String.join(" ", words(array.elements())) + "›";
    }
    word(((Word.Arithmetic) piece).expression());
    return "‹sum›";
  }
}
