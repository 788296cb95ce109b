package io.rowtide.core.jdbc.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Login;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlServerDatabaseTest {
  private final SqlServerDatabase database = at("jdbc:sqlserver://127.0.0.1");

  @Test
  void quotesNamesAndText() {
    assertThat(database.quote(new TableId("a]b", "c.[d"))).isEqualTo("[a]]b].[c.[d]");
    assertThat(SqlServerDatabase.literal("it's \\ é")).isEqualTo("N'it''s \\ é'");
    assertThat(SqlServerDatabase.literal("a\\\r\nb")).isEqualTo("N'a\\\\\n\r\nb'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          2627 | constraint 'pk' | Violation of PRIMARY KEY constraint 'pk'. Cannot insert duplicate key in object 'dbo.t'. The duplicate key value is (s3cret. The duplicate key value is).
          2601 | index 'u'       | Cannot insert duplicate key row in object 'dbo.t' with unique index 'u'. The duplicate key value is (s3cret).
          2601 | refused         | Eine Zeile mit doppeltem Schlüssel kann nicht eingefügt werden: (s3cret).
          2628 | column 'c'      | String or binary data would be truncated in table 'd.dbo.t', column 'c'. Truncated value: 's3cret'.
          245  | convert         | Conversion failed when converting the nvarchar value 's3cret' to data type int.
          50000| refused         | A trigger says s3cret.
          0    | not valid       | The text is not valid: 's3cret
          233  | column 'c'      | The column 'c' in table 't' cannot be null.
          515  | column 'c'      | Cannot insert the value NULL into column 'c', table 'd.dbo.t'; column does not allow nulls.
          """)
  void describesFailuresWithoutRowValues(int code, String kept, String message) {
    SQLException failure = new SQLException(message, "S0001", code);

    assertThat(database.describe(failure)).contains(kept).doesNotContain("s3cret");
    assertThat(database.isTransient(failure)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      ints = {
        921, 941, 982, 988, 1205, 1222, 3947, 3958, 3960, 8628, 9002, 9020, 10922, 10930, 10936,
        40197, 40501, 40613, 49918
      })
  void takesContentionAndFailoversForTransient(int code) {
    assertThat(database.isTransient(new SQLException("", "S0001", code))).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ";password=p%w&d;user=u | p%w&d",
        "; PASSWORD = {a;b}}c} ;x=1 | a;b}c",
        ";trustStorePassword=tsp | tsp",
        ";keyStoreSecret={open | open"
      })
  void hidesThePasswordsOfAUrl(String options, String secret) {
    assertThat(at("jdbc:sqlserver://h" + options).describe(new SQLException("<" + secret + ">")))
        .isEqualTo("<[hidden]>.");
  }

  @Test
  void aClosedPortIsATransientFailureThatGivesTheCause() throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    SqlServerDatabase closed = at("jdbc:sqlserver://127.0.0.1:" + port);

    SQLException failure = catchThrowableOfType(SQLException.class, closed::connect);

    assertThat(closed.isTransient(failure)).isTrue();
    assertThat(closed.describe(failure)).contains("port " + port, "Connection refused");
  }

  private static SqlServerDatabase at(String url) {
    return new SqlServerDatabase(new Login(url, "sa", "hunter2"));
  }
}
