package io.rowtide.core.jdbc.generic;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.jdbc.Login;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GenericDatabaseTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jdbc:snowflake://h/  | ?token=hush&db=shop
          jdbc:snowflake://h/  | ?private_key_base64=hush&db=shop
          jdbc:db2://h:1/shop  | :user=u;password=hush;
          jdbc:teradata://h    | /USER=u,PASSWORD=hush
          jdbc:bigquery://h    | ;OAuthPvtKey=hush;ProjectId=shop
          jdbc:any             | :API Key=hush;Region=eu
          """)
  void aSecretOptionIsInNoMessageAndNoOffset(String place, String options) {
    GenericDatabase database = new GenericDatabase(new Login(place + options, "", ""));

    assertThat(database.location()).isEqualTo(place);
    assertThat(database.describe(new SQLException("<hush>", "28000"))).isEqualTo("<[hidden]>.");
  }
}
