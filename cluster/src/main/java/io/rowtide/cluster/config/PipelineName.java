package io.rowtide.cluster.config;

/** What begins the name of every connector and topic of one replication file, or of one form. */
public record PipelineName(String word) {
  public boolean isValid() {
    return word.matches("[a-z0-9]\\w{0,39}");
  }

  /** The prefix of the topics that one kind of source writes. */
  public String prefix(SourceConnectorType capture) {
    return word + "_" + capture.word();
  }

  /** Whether a connector is named as one of this pipeline's would be, whatever its tables. */
  public boolean owns(String connector) {
    return connector.matches(
        word + "_(log|trigger|query|file|http)(-\\w+)?(\\.[\\w-]+)?-(source|sink)");
  }
}
