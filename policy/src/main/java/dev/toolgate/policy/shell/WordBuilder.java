package dev.toolgate.policy.shell;

import java.util.ArrayList;
import java.util.List;

/** Collects a word's pieces, and joins neighbouring text. */
final class WordBuilder {
  private final List<Word.Piece> pieces = new ArrayList<>(2);
  private final StringBuilder text = new StringBuilder();
  private boolean quoted;
  private boolean pending;

  void add(char c, boolean inQuotes) {
    open(inQuotes).append(c);
  }

  /** Where text of this kind goes. Even if none does, the word is not empty now. */
  StringBuilder open(boolean inQuotes) {
    if (quoted != inQuotes) {
      flush();
    }
    quoted = inQuotes;
    pending = true;
    return text;
  }

  void add(Word.Piece piece) {
    if (text.length() == 0) {
      pending = false;
    }
    flush();
    pieces.add(piece);
  }

  boolean isEmpty() {
    return !pending && pieces.isEmpty();
  }

  /** The last character, if it is unquoted text; otherwise a space. */
  char lastBare() {
    return pending && !quoted && text.length() > 0 ? text.charAt(text.length() - 1) : ' ';
  }

  void dropLast() {
    text.setLength(text.length() - 1);
  }

  Word build() {
    flush();
    return new Word(pieces);
  }

  private void flush() {
    if (pending) {
      pieces.add(new Word.Text(text.toString(), quoted));
      text.setLength(0);
      pending = false;
    }
  }
}
