package dev.toolgate.policy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.policy.model.Facts;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.SqlFacts;
import dev.toolgate.policy.model.ToolKind;
import dev.toolgate.policy.model.Verdict;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlFactsTest {
  private static Evaluation decide(String sql) {
    return Fixtures.call("postgres/query", Fixtures.json("{}").put("sql", sql), null, false)
        .under(Fixtures.policy("open"));
  }

  private static String outline(SqlFacts facts) {
    return facts.operations().stream()
            .map(each -> each.verb() + each.tables().stream().sorted().toList())
            .sorted()
            .collect(joining(" "))
        + (facts.complete() ? "" : " ...");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      select u.*, o.id from Public."Users" u join `orders` o on u.id = o.id | select[orders, public.users]
      with recent as (select * from orders) select * from recent | select[orders]
      with pay as (select * from pay) select * from pay | select[pay]
      select * from (with pay as (select 1) select * from pay) a, pay | select[pay]
      select 1 limit (select max(a) from pay) | select[pay]
      with t as (select 1) delete from t where id in (select id from b) | delete[t] select[b]
      with gone as (delete from a returning *) insert into b select * from gone | delete[a] insert[b]
      insert into t values (1) on conflict (id) do update set a = 1 | insert[t] update[t]
      select * into copy from users | create[copy] select[users]
      drop table a; truncate b, c; alter table d add e int | alter[d] drop[a] truncate[b, c]
      drop table a, b | drop[a, b]
      insert or replace into t values (1) | insert[] replace[t]
      explain analyze update t set a = 1 | explain[] update[t]
      select pg_sleep(1) | call[] select[]
      select * from t for update | other[] select[t]
      do $$ begin null; end $$ | do[] ...
      select 1 /*! from pay */ | select[pay] ...
      """)
  void namesOperationsAndTables(String sql, String expected) {
    Facts facts = decide(sql).facts();

    assertThat(outline(facts.sql())).isEqualTo(expected);
    assertThat(Facts.fromJson(facts.toJson()).sql()).isEqualTo(facts.sql());
    assertThat(facts.withTextsOf(facts.toJson()).sql()).isEqualTo(facts.sql());
  }

  @Test
  void aCommandHasTheFactsOfItsClients() {
    String line =
        "psql -c 'select * from a' && docker exec db mysql -e 'delete from b where id = 1' && psql -f c.sql";

    assertThat(outline(Fixtures.judge(Fixtures.policy("open"), line).facts().sql()))
        .isEqualTo("delete[b] select[a] ...");
  }

  @Test
  void whatIsPastALimitIsUnanalysable() {
    for (String sql :
        List.of(
            "select " + "(".repeat(65) + "1" + ")".repeat(65),
            "select " + "case when a then ".repeat(9000),
            "select 1;".repeat(30_000),
            "select " + "1,".repeat(20_000) + "1",
            "delete from t /*\0*/ where id = 1")) {
      assertThat(decide(sql).decisive().kind()).isEqualTo(Finding.Kind.UNANALYSABLE);
    }
    assertThat(decide("select 1 where a = 0" + " or a = 1".repeat(5000)).kind())
        .isEqualTo(ToolKind.READ);
  }

  @Test
  void aScopeOfReadingAllowsOnlyReads() {
    Caller reader = new Caller(Set.of(ToolKind.READ), Caller.Standing.NORMAL, false);

    assertThat(decide("select 1").by(reader).verdict()).isEqualTo(Verdict.ALLOW);
    assertThat(decide("insert into t values (1)").by(reader).verdict()).isEqualTo(Verdict.DENY);
  }
}
