package dev.toolgate.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolgate.guardian.screen.KnownSecrets;
import dev.toolgate.guardian.screen.Secret;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretLinesTest {
  private static List<Secret> read(String file, String text) {
    List<Secret> found = new ArrayList<>();
    new SecretLines(file, found::add).read(text);
    return found;
  }

  private static String mask(String content, String text) {
    return new KnownSecrets(read("file", content), "#").mask(text);
  }

  /** Each secret stands between « and ». */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFFSIGNER=«q8Zx41Lm07Vb52Tn»\r\nMODE=development\r\n",
        "export DB_PASSWORD=\"«correct horse; battery»\" # the database",
        "DB_PASSWORD = '«sunshine»'",
        "DB_PASS=«hunter22» # old",
        "JWT_SECRET=«super-secret-jwt-key»",
        "DB_PASSWORD_PROD=«hunter22»",
        "DB_PASSWORD=«p@ss#w0rd!»",
        "ADMIN=«Summer2024!»",
        "HEROKU=«3f2b8c1a-9d4e-4b7a-8c21-5e6f7a8b9c0d»",
        "AWS=«/JalrXUtnFEMI/K7MDENG+bPxRfiCY»",
        "# SIGNER=«q8Zx41Lm07Vb52Tn»\n# the old one was «7f3a91c2d8e07d33»",
        "DATABASE_URL=postgres://shop:«s3cr%40tpw»@db.example.com:5432/shop?ssl=true",
        "CACHE=redis://:«p@ss/w0rd»@localhost:6379/0",
        "HOOK=https://example.com/hooks/«7f3a91c2d8e07d33a9b1»/send",
        "CONNECTION=Server=db;User Id=sa;Password=«hunter22»",
        "{\"port\": 3000, \"apiKey\": \"«plain-words-here»\", \"db\": {\"x\": \"«a1b2c3d4e5»\"}}",
        "{\"id\":1,\"port\":3000,\"apiKey\":\"«a1b2c3d4e5»\"}",
        "db:\n  host: localhost\n  password: «correct horse battery»\n  user: shop",
        "password: |\n  «correct horse battery»\nname: my-great-shop",
        "api_keys:\n  - «a1b2c3d4e5f6»",
        "[default]\nregion = us-east-1\naws_secret_access_key = «plainwordsonly»",
        "token = \"\"\"\n«correct-horse-battery»\n\"\"\"",
        "PASSPHRASE=\"«first line here»\n«second line here»\"\nNAME=my-great-shop",
        "<server><password>«correct-horse»</password></server>",
        "machine example.com login me password «correct-horse»",
        "db.example.com:5432:shop:me:«correct-horse»",
        "//registry.example.com/:_authToken=«plain-words-here»",
        "https://me:«correct-horse»@example.com",
        "«hunter22»\n",
        "KEY=\"-----BEGIN PRIVATE KEY-----\\n«MC4CAQAwBQYDK2VwBCIEIJ+DYvh6SEqVTm50DFtMDoQi»\\n-----END PRIVATE KEY-----\"",
        "-----BEGIN PRIVATE KEY-----\n«MC4CAQAwBQYDK2VwBCIEIJ+DYvh6SEqVTm50DFtMDoQi»\n«k9Qx2w==»\n-----END PRIVATE KEY-----"
      })
  void findsTheSecretsAndNothingElse(String marked) {
    String content = marked.replaceAll("[«»]", "");
    assertThat(mask(content, content)).isEqualTo(marked.replaceAll("«.*?»", "#"));
    Pattern.compile("«(.*?)»")
        .matcher(marked)
        .results()
        .forEach(secret -> assertThat(mask(content, secret.group(1))).isEqualTo("#"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "NODE_ENV=development",
        "HOST=localhost:3000",
        "USE_AUTH=true",
        "PORT=5432",
        "TOKEN_TTL=3600",
        "TOKEN_EXPIRY=15m",
        "UPLOADS=/var/folders/zz/zyxvpxvq6csfxvn_n0000/T/a1b2c3d4",
        "PRIVATE_KEY=./certs/key.pem",
        "GOOGLE_APPLICATION_CREDENTIALS=/srv/app/service-account.json",
        "API_URL=https://api.example.com:8443/v2/orders?limit=10",
        "AUTH_URL=http://localhost:3000/users/@me",
        "DATABASE_URL=postgres://postgres:postgres@localhost:5432/shop_development",
        "MODEL=claude-3-5-sonnet-20241022",
        "REGION=us-east-1",
        "BUCKET=my-company-assets-2024",
        "IMAGE=node:20-alpine3.19",
        "LANG=en_US.UTF-8",
        "MAIL_FROM=noreply@example.com",
        "APP_NAME=\"My Great Shop\"",
        "HANDLER=DefaultHttpClientConfiguration",
        "STARTED=2024-01-01T10:00:00Z",
        "COLOUR=#1a2b3c4d",
        "GIT_COMMIT=3f2b8c1a9d4e4b7a8c215e6f7a8b9c0d3f2b8c1a",
        "API_KEY=your-api-key-here",
        "API_KEY=${OTHER_KEY}",
        "API_KEY=",
        "# Set the password before deploying",
        "const token = process.env.API_TOKEN;",
        "  token: string;"
      })
  void anOrdinaryValueIsNoSecret(String line) {
    assertThat(read(".env", line)).isEmpty();
  }

  @Test
  void aValueThatCouldBeAWordIsMaskedOnlyAfterItsName() {
    assertThat(mask("DB_PASSWORD=hunter", "a hunter, DB_PASSWORD=hunter"))
        .isEqualTo("a hunter, DB_PASSWORD=#");
  }

  @Test
  void aValueIsAlsoKnownAsTheProgramGetsIt() {
    assertThat(
            mask(
                "URL=x://me:s3cr%40tpw@h\nPASSWORD=\"say \\\"hello\\\"\"",
                "s3cr@tpw say \"hello\""))
        .isEqualTo("# #");
  }

  @Test
  void generatedValuesAreFoundUnderAnyName() {
    Random random = new Random(3);
    int missed = 0;
    for (int round = 0; round < 1_000; round++) {
      byte[] bytes = new byte[16 + random.nextInt(32)];
      random.nextBytes(bytes);
      for (String value :
          List.of(
              HexFormat.of().formatHex(bytes),
              Base64.getEncoder().encodeToString(bytes),
              Base64.getUrlEncoder().encodeToString(bytes))) {
        missed += mask("SIGNER=" + value, value).equals("#") ? 0 : 1;
      }
    }
    assertThat(missed).isZero();
  }
}
