package io.rowtide.core.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginRedactionTest {
  private static final String URL = "jdbc:postgresql://127.0.0.1:5432/shop";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "p | Check that the hostname and port are correct",
        "port | Check that the hostname and port are correct",
        "password | FATAL: password authentication failed for user \"reader\"",
        "reader | FATAL: password authentication failed for user \"reader\"",
        "shop | FATAL: database \"shop\" does not exist",
        "1 | Connection to 127.0.0.1:5432 refused",
        "5432 | Connection to 127.0.0.1:5432 refused"
      })
  void leavesWhatOnlyHappensToBeThePassword(String password, String message) {
    assertThat(new Login(URL, "reader", password).redact(message)).isEqualTo(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "p | Bad option password=%s in the properties",
        "reader | Bad option password=%s in the properties",
        "hunter | The password %s is wrong",
        "hunter | Cannot parse '%s' here",
        "XkqPzLmn | Cannot take %s as a number",
        "a-1 | Cannot take %s as a number",
        "s3cret-and-long | Cannot parse x%sy"
      })
  void hidesAPasswordThatIsQuoted(String password, String message) {
    assertThat(new Login(URL, "reader", password).redact(message.formatted(password)))
        .isEqualTo(message.formatted("[hidden]"));
  }
}
