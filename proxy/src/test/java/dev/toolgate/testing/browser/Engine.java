package dev.toolgate.testing.browser;

import com.google.common.base.Suppliers;
import java.util.function.Supplier;

/** The browsers. Each starts once, when a test first needs it, and ends with the test process. */
public enum Engine {
  CHROMIUM,
  FIREFOX;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Supplier<Visitor> shared = Suppliers.memoize(this::start);

  public Visitor visitor() {
    return shared.get();
  }

  private Visitor start() {
    Visitor visitor = this == CHROMIUM ? new Chromium() : new Firefox();
    visitor.resize(1280, 800);
    Runtime.getRuntime().addShutdownHook(new Thread(visitor::close));
    return visitor;
  }
}
