package io.rowtide.console.setup;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.rowtide.cluster.config.NamedSources;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.console.connection.ConnectionRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The wizard's first step: where the rows are, and which tables they make. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = DatabaseSourceForm.class, name = "DATABASE"),
  @JsonSubTypes.Type(value = FileSourceForm.class, name = "FILES"),
  @JsonSubTypes.Type(value = ApiSourceForm.class, name = "API")
})
sealed interface SourceForm permits DatabaseSourceForm, FileSourceForm, ApiSourceForm {
  SourceConnectorType connector(CaptureStrategy strategy);

  /** The settings of each source's place and login, by its name among {@link NamedSources}. */
  Map<String, Map<String, String>> logins(ConnectionRegistry connections, LoginHolder holder);

  /** The settings that choose and describe the tables. */
  Map<String, String> tableSettings();

  /** Those that suit this kind of source, with the best first. */
  List<CaptureStrategy> strategies();

  /** What a strategy lacks in this step, where its connector would not say so. */
  default Optional<String> lack(CaptureStrategy strategy) {
    return Optional.empty();
  }
}
