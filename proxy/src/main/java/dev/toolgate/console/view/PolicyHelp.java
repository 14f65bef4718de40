package dev.toolgate.console.view;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * What the policy editor says about each key, and the whole policies that it offers to start from.
 */
public record PolicyHelp(List<Topic> keys, List<Topic> examples) {
  public static final PolicyHelp BUNDLED = read();

  /** A key or an example, what it does, and YAML that uses it. */
  public record Topic(String name, String about, String yaml) {}

  private static PolicyHelp read() {
    try (InputStream in = PolicyHelp.class.getResourceAsStream("/console/policy-help.yaml")) {
      return new YAMLMapper().readValue(in, PolicyHelp.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
