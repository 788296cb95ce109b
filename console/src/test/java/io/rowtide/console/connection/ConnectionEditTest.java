package io.rowtide.console.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ExtractSources;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConnectionEditTest {
  private static final String URL = "jdbc:postgresql://127.0.0.1:5432/shop";
  private static final String MOVED = "jdbc:postgresql://127.0.0.1:5433/shop";
  private static final RegisteredConnection STORED = shop(URL, "old");
  private static final RegisteredLake LAKE =
      new RegisteredLake(
          "pond", "target.url=s3://b/x\ns3.access.key.id=id\ns3.secret.access.key=old");

  @Test
  void theStoredPasswordStaysButFollowsNoNewUrl() {
    assertThat(DatabaseEdit.typed(STORED, shop(URL, ""), false).after()).isEqualTo(STORED);
    assertThat(DatabaseEdit.typed(STORED, shop(MOVED, ""), true).after().password()).isEmpty();
    assertThatThrownBy(() -> DatabaseEdit.typed(STORED, shop(MOVED, ""), false))
        .hasMessageContaining("Type the password again");
  }

  @Test
  void aPasswordReachesOnlyTheConnectorsThatHaveItInTheClear() {
    DatabaseEdit edit = DatabaseEdit.typed(STORED, shop(URL, "new"), false);
    ConnectorConfig provided = connector(URL, "reader", "${env:SHOP}");
    ConnectorConfig another = connector(URL, "writer", "its own");

    assertThat(edit.applyTo(connector(URL + "?password=old&ssl=true", "reader", "")))
        .isEqualTo(connector(URL + "?ssl=true", "reader", "new"));
    assertThat(edit.applyTo(provided)).isEqualTo(provided);
    assertThat(edit.changesProvidedSecretOf(provided)).isTrue();
    assertThat(edit.applyTo(another)).isEqualTo(another);
  }

  @Test
  void aConnectorMovesWithItsOwnOptions() {
    DatabaseEdit edit = DatabaseEdit.typed(STORED, shop(MOVED, "old"), false);

    assertThat(edit.applyTo(connector(URL + "?ssl=true", "writer", "its own")))
        .isEqualTo(connector(MOVED + "?ssl=true", "writer", "its own"));
  }

  @Test
  void aLakesSecretStaysUnlessAnotherSettingChanges() {
    String shown = LAKE.shown().settings();

    assertThat(LakeEdit.typed(LAKE, new RegisteredLake("pond", shown)).after().forConsole())
        .isEqualTo(LAKE.forConsole());
    assertThatThrownBy(
            () -> LakeEdit.typed(LAKE, new RegisteredLake("pond", shown + "\ns3.region=other")))
        .hasMessageContaining("Type s3.secret.access.key again");
  }

  @Test
  void aLakesNewSecretReachesTheSinksWithItsKey() {
    LakeEdit edit =
        LakeEdit.typed(LAKE, new RegisteredLake("pond", LAKE.settings().replace("=old", "=new")));
    ConnectorConfig sink = new ConnectorConfig("sink", LAKE.forConsole());
    ConnectorConfig another =
        sink.with(Map.of("s3.access.key.id", "other", "s3.secret.access.key", "its own"));

    assertThat(edit.applyTo(sink).get("s3.secret.access.key")).isEqualTo("new");
    assertThat(edit.applyTo(another)).isEqualTo(another);
  }

  @Test
  void aLakesNewSecretReachesTheSourcesOfItsFiles() {
    LakeEdit edit =
        LakeEdit.typed(LAKE, new RegisteredLake("pond", LAKE.settings().replace("=old", "=new")));
    ConnectorConfig files =
        new ConnectorConfig("source", ExtractSources.reading(LAKE.forConsole()).orElseThrow());

    assertThat(LAKE.isReadBy(files)).isTrue();
    assertThat(LAKE.isReadBy(files.with("connection.url", "s3://b/xy"))).isFalse();
    assertThat(edit.applyTo(files)).isEqualTo(files.with("s3.secret.access.key", "new"));
  }

  private static RegisteredConnection shop(String url, String password) {
    return new RegisteredConnection("shop", url, "reader", password, "", "");
  }

  private static ConnectorConfig connector(String url, String user, String password) {
    return new ConnectorConfig(
        "source",
        Map.of("connection.url", url, "connection.user", user, "connection.password", password));
  }
}
