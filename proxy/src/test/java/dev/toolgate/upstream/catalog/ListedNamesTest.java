package dev.toolgate.upstream.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.config.ToolNames;
import dev.toolgate.upstream.catalog.ListedNames.Item;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ListedNamesTest {
  private static List<String> listed(ToolNames style, Item... items) {
    return Stream.of(items).map(new ListedNames(style, List.of(items))::listed).toList();
  }

  @ParameterizedTest
  @CsvSource({"FULL,mcp__files__read_file", "SHORT,files__read_file", "BARE,read_file"})
  void aPlainNameFollowsTheStyle(ToolNames style, String expected) {
    assertThat(listed(style, new Item("files", "read_file"))).containsExactly(expected);
  }

  // Clients store these names in their own permission rules, so the hash must never change.
  @Test
  void anOddOrLongNameGetsAStableHash() {
    assertThat(
            listed(
                ToolNames.FULL,
                new Item("s", "a.b"),
                new Item("s", "a_b"),
                new Item("a-rather-long-server-name", "list_pull_request_files")))
        .containsExactly(
            "mcp__s__a_b_170b930f",
            "mcp__s__a_b",
            "mcp__a-rather-__list_pull_request_files_99f29d3d");
  }

  @Test
  void aContestedBareNameGoesToNobody() {
    assertThat(
            listed(
                ToolNames.BARE,
                new Item("a", "read"),
                new Item("b", "read"),
                new Item("b", "approval_wait"),
                new Item("c", "a__read"),
                new Item("c", "mcp__a__read")))
        .containsExactly("a__read", "b__read", "b__approval_wait", "c__a__read", "c__mcp__a__read");
  }

  @Test
  void anIdentityThatTwoSpellGoesToTheLongerServerName() {
    Item intruder = new Item("a", "b__c");
    Item owner = new Item("a__b", "c");
    ListedNames names = new ListedNames(ToolNames.FULL, List.of(intruder, owner));
    assertThat(names.routes())
        .containsEntry("mcp__a__b__c", owner)
        .containsEntry(names.listed(intruder), intruder);
  }

  @ParameterizedTest
  @EnumSource(ToolNames.class)
  void namesArePortableDistinctRoutableAndIndependentOfOrder(ToolNames style) {
    Random random = new Random(5);
    List<String> parts =
        List.of("a", "b", "_", "__", ".", " ", "é", "mcp", "approval_wait", "x".repeat(30));
    for (int round = 0; round < 200; round++) {
      List<Item> items =
          Stream.generate(
                  () ->
                      new Item(
                          List.of("a", "b", "mcp", "a__b", "a_").get(random.nextInt(5)),
                          random
                              .ints(1 + random.nextInt(4), 0, parts.size())
                              .mapToObj(parts::get)
                              .collect(Collectors.joining())))
              .limit(60)
              .distinct()
              .collect(Collectors.toCollection(ArrayList::new));
      ListedNames names = new ListedNames(style, items);
      for (Item item : items) {
        assertThat(names.listed(item)).matches("[A-Za-z0-9_-]{1,48}").isNotEqualTo("approval_wait");
        assertThat(names.routes().get(names.listed(item))).isEqualTo(item);
        assertThat(names.routes().get(item.identity()).identity()).isEqualTo(item.identity());
      }
      Collections.shuffle(items, random);
      assertThat(new ListedNames(style, items).routes()).isEqualTo(names.routes());
    }
  }
}
