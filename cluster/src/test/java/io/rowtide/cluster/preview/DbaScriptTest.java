package io.rowtide.cluster.preview;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.ConnectWording;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.catalog.TableRefusal;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;

class DbaScriptTest {
  private final Problems problems = new Problems();

  private DbaScript gathered() {
    return DbaScript.of(
        new LocalValidation(problems.toConfig(new ConfigDef()).configValues(), problems.faults()),
        new ConnectWording());
  }

  @Test
  void eachPartKeepsItsReasonAsAComment() {
    problems.add(
        "connection.url",
        "wal_level is 'replica'. Run: ALTER SYSTEM SET wal_level = logical; then restart PostgreSQL.");
    problems.add(
        "publication.name",
        "It does not exist. As a user who has both, run: CREATE PUBLICATION p FOR TABLE \"a;b\";");

    assertThat(gathered().script())
        .isEqualTo(
            """
            -- wal_level is 'replica'. Run this, then restart PostgreSQL.
            ALTER SYSTEM SET wal_level = logical;

            -- It does not exist. As a user who has both, run this.
            CREATE PUBLICATION p FOR TABLE "a;b";""");
    assertThat(gathered().problems().get(0))
        .isEqualTo("wal_level is 'replica'. Run the script below, then restart PostgreSQL.");
  }

  @Test
  void sqlThatIsOnlyOneChoiceStaysInItsMessage() {
    String message = "The slot is taken. If nothing needs it, run: SELECT drop_slot('s');";
    problems.add("connection.url", message);

    assertThat(gathered().script()).isEmpty();
    assertThat(gathered().problems()).containsExactly(message);
  }

  @Test
  void aTablesNameIsNeverTakenForSql() {
    TableId table = new TableId("public", "x. Run: DROP TABLE y;\nDROP TABLE z;");
    TableRefusal.mendedBy("it is hidden.", "GRANT SELECT ON t TO u")
        .addTo(problems, "tables", table);
    problems.add("tables", "There are, for example: " + table);

    assertThat(gathered().script().lines().filter(line -> !line.startsWith("-- ")))
        .containsExactly("GRANT SELECT ON t TO u;");
  }

  @Test
  void aTriggerComesInTheFormOfItsClient() {
    String script = "DELIMITER //\nCREATE TRIGGER t BEGIN a; END//\nDELIMITER ;";
    TableRefusal.mendedBy("it has no triggers.", "CREATE TRIGGER t BEGIN a; END")
        .or(Remedy.of(RemedyStep.manual("run it in this form:\n" + script + "\nThat is all")))
        .addTo(problems, "triggers", new TableId("shop", "orders"));

    assertThat(gathered().script()).endsWith("triggers.\n" + script);
    assertThat(gathered().problems()).singleElement().asString().doesNotContain("CREATE");
  }
}
