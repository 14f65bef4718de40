package dev.toolgate.upstream;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the servers offer at one moment, under distinct names. Its JSON must not be modified. */
public interface Catalog {
  /** Finds withheld tools too, and the last known ones of a server that is down. */
  @Nullable Tool tool(String listedOrFullName);

  /** With the withheld ones; without those of a server that has not yet answered in this run. */
  List<Tool> tools();

  /** One server's part of {@link #tools}, in order, by its own names for them. */
  Map<String, Tool> toolsOf(String server);

  @Nullable Prompt prompt(String listedName);

  List<Prompt> prompts();

  List<Resource> resources();

  List<Resource> templates();

  /** The servers that may know a URI or template, best first. It need not have been listed. */
  List<ResourceLocation> locate(String listedUriOrTemplate);

  /** What each server tells a model about itself, by server. */
  Map<String, String> instructions();
}
