package io.rowtide.source.capture.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AbsentColumnRulesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Mask          | rules           | t.email:hash, u.fax:null | ''
          Mask          | rules           | *.email:hash, *.fax:hash | *.fax:hash
          Mask          | rules           | t.*:null, t.id:keep, t.fax:keep | t.*:null, t.fax:keep; *."new":null
          Mask          | rules           | *.old:last(4)            | *.old:last(4); *."new":null
          SelectColumns | columns.exclude | *.f*                     | *.f*:null
          SelectColumns | columns         | t.*                      | ''
          SelectColumns | columns         | t.id, *.old              | *.*:null, *.old:keep
          """)
  void onlyRulesThatCanMatchAnotherColumnAreSent(
      String transform, String setting, String rules, String sent) {
    Map<String, String> config =
        Map.of(
            "transforms",
            "hide,rename",
            "transforms.hide.type",
            transform,
            "transforms.hide." + setting,
            rules,
            "transforms.rename.type",
            "RenameColumns",
            "transforms.rename.rules",
            "*.old:new");

    List<String> masks =
        new AbsentColumnRules(new Settings(SourceSettings.ALL, config), new TableId("s", "t"))
            .masksBesides(List.of("id", "email"));

    assertThat(String.join("; ", masks)).isEqualTo(sent);
  }
}
