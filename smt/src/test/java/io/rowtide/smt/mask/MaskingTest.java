package io.rowtide.smt.mask;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.core.rule.Syntax;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.smt.event.Input;
import io.rowtide.smt.event.Table;
import java.util.List;
import org.junit.jupiter.api.Test;

class MaskingTest {
  @Test
  void warnsOfAColumnThatIsMaskedOnlyUnderAnotherTablesName() {
    assertThat(doubts("usres.ssn:null")).singleElement().asString().contains("public.users.ssn");
    assertThat(doubts("staff.ssn:null, users.ssn:keep")).isEmpty();
    assertThat(doubts("staff.*:null")).isEmpty();
  }

  private static List<String> doubts(String rules) {
    TableId users = new TableId("public", "users");
    Input ssn = new Input(users, 0, "ssn", ColumnType.of(Kind.STRING), false);
    return new Masking(Syntax.actions(rules, "", Action::parse), "secret")
        .doubts(new Table(users, List.of(ssn), false));
  }
}
