package dev.toolgate.guardian.screen;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  private static final String AWS = "AKIA" + "QW3RTY7UZOP2KSDF";

  private static JsonNode json(String text) throws Exception {
    return new ObjectMapper().readTree(text.replace('\'', '"').replace("_X_", Secrets.MASK));
  }

  @Test
  void masksEveryWellKnownFormat() {
    for (TokenFormat format : TokenFormat.ALL) {
      String body = "Q7".repeat(format.shortest()).substring(0, format.shortest());
      assertThat(Secrets.mask("key " + format.prefix() + body + " end"))
          .startsWith("key ")
          .endsWith(Secrets.MASK + " end")
          .doesNotContain("Q7");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '^',
      textBlock =
          """
          DB_PASSWORD=hunter make ¦ DB_PASSWORD=_X_ make
          export STRIPE_KEY="abc-def" ¦ export STRIPE_KEY="_X_"
          mysql --password hunter22 db ¦ mysql --password _X_ db
          mysql -uroot -phunter db ¦ mysql -uroot -p_X_ db
          /usr/bin/mysqldump -u me -p'Hunter!2' db ¦ /usr/bin/mysqldump -u me -p'_X_' db
          sh -c 'mysql -e "SHOW TABLES;" -p123456' ¦ sh -c 'mysql -e "SHOW TABLES;" -p_X_'
          sshpass -p hunter22 ssh h mkdir -p build2024 ¦ sshpass -p _X_ ssh h mkdir -p build2024
          docker login -u me -p hunter22 a.test ¦ docker login -u me -p _X_ a.test
          mysql -pabc$(reboot) ¦ mysql -p_X_$(reboot)
          sshpass -p Hunter! ssh h ¦ sshpass -p _X_ ssh h
          mongosh --password Hunter! db ¦ mongosh --password _X_ db
          redis-cli --pass  1234 ping ¦ redis-cli --pass  _X_ ping
          ./mysql "-phunter" db ¦ ./mysql "-p_X_" db
          mysql.exe -h mysql -phunter ¦ mysql.exe -h mysql -p_X_
          mysql -h $(cat h | head -1) -phunter ¦ mysql -h $(cat h | head -1) -p_X_
          sh -c 'mysql -p'\\''hunter'\\''' ¦ sh -c 'mysql -p'\\''_X_'\\'''
          psql postgres://me:p@ss@db/x ¦ psql postgres://me:_X_@db/x
          curl -H 'Authorization: Basic dXNlcjpwYXNz' x ¦ curl -H 'Authorization: Basic _X_' x
          curl -u me:s3cretpw x ¦ curl -u me:_X_ x
          get /a?access_token=abc&b=c ¦ get /a?access_token=_X_&b=c
          {"apiKey": "Abc-def", "a": 1} ¦ {"apiKey": "_X_", "a": 1}
          {\\"secret\\":\\"abc\\"} ¦ {\\"secret\\":\\"_X_\\"}
          password: hunter22 ¦ password: _X_
          curl http://token=abc@a.test/b ¦ curl http://token=_X_@a.test/b
          TOKEN=abc$(reboot) ¦ TOKEN=_X_$(reboot)
          TOKEN="abc; reboot" ¦ TOKEN="_X_; reboot"
          curl http://a:bcd;reboot@h ¦ curl http://a:_X_;reboot@h
          """)
  void masksValuesByWhatStandsBeforeThem(String text, String masked) {
    assertThat(Secrets.mask(text)).isEqualTo(masked.replace("_X_", Secrets.MASK));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TOKEN= reboot",
        "docker run --name mysql -p0.0.0.0:3306:3306 mysql",
        "find /srv -user mysql -perm 777 -delete",
        "sshpass -e ssh -p2222 h cp -p customers2024 /srv",
        "docker exec mongo mkdir -p data/backup/2024",
        "mysql -p shop2024db",
        "mysql shop; ssh -p2222 host",
        "find /var/lib/mysql -prune",
        "sshpass -p reboot",
        "redis-cli -p6379 ping",
        "gunzip -P archive2024",
        "TOKEN=$(cat x)",
        "sudo -p password: reboot",
        "sudo -p password: \"reboot\"",
        "rm -r token=/../../srv",
        "GOOGLE_APPLICATION_CREDENTIALS=/srv/key.json run",
        "max_tokens=400 pageToken=abc123def456 author=someone",
        "git checkout task-runner-with-a-very-long-name-2",
        "docker run -u 1000:1000 http://localhost:8080/a@b",
        "-----BEGIN PRIVATE KEY-----\nreboot\n/usr/local/sbin/poweroff\n-----END PRIVATE KEY-----"
      })
  void leavesCommandsAndOrdinaryTextAlone(String text) {
    assertThat(Secrets.mask(text)).isSameAs(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\\n", "\n    "})
  void masksAPrivateKeyHoweverItsLinesEnd(String newline) throws Exception {
    byte[] key =
        KeyPairGenerator.getInstance("Ed25519").generateKeyPair().getPrivate().getEncoded();
    String line = Base64.getEncoder().encodeToString(key);
    String frame = "KEY=\"-----BEGIN PRIVATE KEY-----~%s~%s~%s~-----END PRIVATE KEY-----\"; ls";
    frame = "PRIVATE_" + frame.replace("~", newline);
    assertThat(Secrets.mask(frame.formatted(line, line, "abc=")))
        .isEqualTo(frame.formatted(Secrets.MASK, Secrets.MASK, Secrets.MASK));
  }

  @Test
  void noMaskEverCoversASpaceAQuoteOrAnOperator() {
    String[] pieces =
        ("TOKEN=~password: ~--secret ~Bearer ~://~:~@~-u ~mysql -p~--pass ~\t~sshpass -p ~-----BEGIN PRIVATE KEY-----~Ab1Cd2Ef3Gh4Ij5K~"
                + "sk-~ghp_~\"~'~ ~\n~;~$(~)~`~|~&~>~\\~{~x~한~="
                + AWS)
            .split("~", -1);
    Random random = new Random(4);
    for (int round = 0; round < 10_000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(12, 0, pieces.length).forEach(piece -> text.append(pieces[piece]));
      assertThat(syntax(Secrets.mask(text.toString()))).isEqualTo(syntax(text.toString()));
    }
  }

  private static String syntax(String text) {
    return text.replaceAll("[^\\s\"';$()`|&<>\\\\{}]", "");
  }

  @Test
  void masksATreeByKeysAndOptionsWithoutChangingIt() throws Exception {
    String tree =
        "{'password':'%s','env':[{'name':'API_KEY','value':'%s'}],'argv':['x','--token','%s'],"
            + "'secret':'%s; reboot','n':1,'%s':2}";
    JsonNode given = json(tree.formatted("two words", "a", "abcd1234", "a", AWS));
    JsonNode before = given.deepCopy();
    assertThat(Secrets.mask(given))
        .isEqualTo(json(tree.formatted("_X_", "_X_", "_X_", "_X_", "_X_")));
    assertThat(given).isEqualTo(before);
    JsonNode clean = json("{'a':['b',{'c':'d'}]}");
    assertThat(Secrets.mask(clean)).isSameAs(clean);
  }

  @Test
  void masksTheWordsOfACommandAsItDoesTheCommand() throws Exception {
    String tree = "{'argv':['curl','-u','me:%s'],'words':[{'text':'--user'},{'text':'me:%1$s'}]}";
    assertThat(Secrets.mask(json(tree.formatted("s3cretpw"))))
        .isEqualTo(json(tree.formatted("_X_")));
    JsonNode clean =
        json("['docker','run','-u','1000:1000','--token','reboot','--name','mysql','-p80:80']");
    assertThat(Secrets.mask(clean)).isSameAs(clean);
  }

  @Test
  void masksEveryProgramsPasswordInALineAndInAList() throws Exception {
    for (PasswordOption option : PasswordOption.ALL) {
      String line = option.word() + " -h db \\\n  " + option.flag() + (option.spaced() ? " " : "");
      assertThat(Secrets.mask(line + "hunter22 x")).isEqualTo(line + Secrets.MASK + " x");
      String list =
          "['sudo','%s','-h','db','%s%s%%s','x']"
              .formatted(option.word(), option.flag(), option.spaced() ? "','" : "");
      assertThat(Secrets.mask(json(list.formatted("hunter22"))))
          .isEqualTo(json(list.formatted("_X_")));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"  ", "\t", " \\\n", " \\\n\t"})
  void masksAPasswordHoweverTheWordsAreParted(String gap) {
    String line = String.join(gap, "sshpass", "-v", "-p", "%s", "ssh");
    assertThat(Secrets.mask(line.formatted("Hunter!"))).isEqualTo(line.formatted(Secrets.MASK));
  }

  @Test
  void aProgramsOptionReachesItsOwnArgumentsAndNoOthers() throws Exception {
    String tree =
        "{'args':['-p%s'],'command':'mysql','parts':[{'words':[{'text':'mysql'},{'text':'-p%1$s'}]},"
            + "{'words':[{'text':'mysql'}]},{'words':[{'text':'ssh'},{'text':'-p2222'}]}]}";
    assertThat(Secrets.mask(json(tree.formatted("hunter")))).isEqualTo(json(tree.formatted("_X_")));
    assertThat(Secrets.mask(json("{'user':'mysql','password':'-p two words'}")))
        .isEqualTo(json("{'user':'mysql','password':'_X_'}"));
  }

  private static String inResult(String text) {
    ObjectNode result = new ObjectMapper().createObjectNode().put("text", text);
    return Secrets.redactResult(result, known -> known).path("text").asText();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "new Client({ auth: \"secret123\" })",
        "token: 'my-personal-access-token123'",
        "API_KEY=your-api-key-here",
        "DB_PASSWORD=xxxxxxxx",
        "https://user:pass@example.com amqp://guest:guest@localhost https://abc:xyz@example.com",
        "Set-Cookie: number=7"
      })
  void examplesStayInResults(String text) {
    assertThat(inResult(text)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
          {"password": "Tr0ub4dor&3;x", "a": 1} ¦ {"password": "_X_", "a": 1}
          token: 'secret8472913' ¦ token: '_X_'
          postgres://user:k3Jx9@db.example.com ¦ postgres://user:_X_@db.example.com
          postgres://shop:sunset@db ¦ postgres://shop:_X_@db
          redis://:sunset@db ¦ redis://:_X_@db
          Cookie: id=298zf09hf012fh2 ¦ Cookie: _X_
          a\033[32m+API_\033[mTOKEN=abc\033[1mdef\033[m ¦ a+API_TOKEN=_X_
          """)
  void whatCouldBeRealIsMaskedInResults(String text, String masked) {
    assertThat(inResult(text)).isEqualTo(masked.replace("_X_", Secrets.MASK));
  }

  @Test
  void redactsResultsButSparesSourceCodeAndImages() throws Exception {
    String result =
        "{'content':[{'text':'f(secret: Uint8Array, password=password) DB_PASSWORD=%s %s'},"
            + "{'mimeType':'image/png','data':'"
            + AWS
            + "'}],'structuredContent':{'token':'%s','lexer':{'token':'name'}}}";
    assertThat(
            Secrets.redactResult(
                (ObjectNode) json(result.formatted("abc", AWS, "abcd1234")), text -> text))
        .isEqualTo(json(result.formatted("_X_", "_X_", "_X_")));
  }
}
