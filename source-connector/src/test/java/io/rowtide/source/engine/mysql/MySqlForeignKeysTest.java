package io.rowtide.source.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.source.catalog.Cascade;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MySqlForeignKeysTest {
  private static final Map<String, String> KEYS =
      Map.of(
          "line",
              "FOREIGN KEY (`Order`, `x`) REFERENCES `order` (`ID`, `y`) ON DELETE CASCADE,\n FOREIGN KEY (`p`) REFERENCES `product` (`id`) ON DELETE RESTRICT",
          "order",
              "FOREIGN KEY (`a`) REFERENCES `o``dd`.`cus.tomer` (`id`) ON DELETE CASCADE ON UPDATE CASCADE,\n FOREIGN KEY (`b`) REFERENCES `clerk` (`id`) ON DELETE SET NULL",
          "clerk",
              "FOREIGN KEY (`boss`) REFERENCES `clerk` (`id`) ON DELETE SET NULL ON UPDATE CASCADE");

  private static MySqlForeignKeys.IncomingCascades reaching(String table) throws SQLException {
    return new MySqlForeignKeys(id -> Optional.ofNullable(KEYS.get(id.name())))
        .reaching(new TableId("s", table));
  }

  @Test
  void followsOnlyWhatCanReachTheTable() throws SQLException {
    assertThat(reaching("line").cascades())
        .containsOnly(
            Map.entry(new TableId("s", "order"), new Cascade(true, Set.of())),
            Map.entry(new TableId("o`dd", "cus.tomer"), new Cascade(true, Set.of())));
  }

  @Test
  void saysWhetherItCouldReadEveryParent() throws SQLException {
    assertThat(reaching("line").whole()).isFalse();
    assertThat(reaching("clerk"))
        .isEqualTo(
            new MySqlForeignKeys.IncomingCascades(
                Map.of(new TableId("s", "clerk"), new Cascade(true, Set.of("id"))), true));
  }
}
