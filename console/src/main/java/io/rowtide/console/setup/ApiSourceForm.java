package io.rowtide.console.setup;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.NamedSources;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.console.connection.ConnectionRegistry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Tables that are listings of a JSON API.
 *
 * @param secret a token, or with a user that user's password
 * @param workerSecret a reference for the connector. With none, it is given the secret.
 * @param headers each on a line, as name: value
 */
record ApiSourceForm(
    String url,
    String tokenHeader,
    String user,
    String oauthUrl,
    String scopes,
    String secret,
    String workerSecret,
    String headers,
    String rate,
    List<ExtractTableForm> tables)
    implements SourceForm {

  static final String TOKEN = "connection.token";

  private static final Pattern KEY_PARAMETER = Pattern.compile("(?i)[?&](api[_-]?)?key=");

  @Override
  public SourceConnectorType connector(CaptureStrategy strategy) {
    return SourceConnectorType.HTTP;
  }

  @Override
  public Map<String, Map<String, String>> logins(
      ConnectionRegistry connections, LoginHolder holder) {
    String reference = workerSecret.strip();
    if (SecretReferences.isReference(secret)) {
      throw new UserException(
          "The console cannot look a reference up. Give it the secret itself, and put the reference in “Secret for workers”.");
    } else if (!reference.isEmpty() && !SecretReferences.isReference(reference)) {
      throw new UserException(
          "In “Secret for workers”, write a reference such as ${env:API_KEY}, or nothing.");
    }
    Map<String, String> typed = new LinkedHashMap<>(headerSettings());
    typed.put(ConnectorConfig.URL, url);
    typed.put(ConnectorConfig.USER, user);
    typed.put("connection.token.header", tokenHeader);
    typed.put("connection.oauth.url", oauthUrl);
    typed.put("connection.oauth.scope", scopes);
    typed.put("request.rate", rate);
    Map<String, String> login = TypedSettings.literal(typed);
    if (!secret.isEmpty()) {
      login.put(
          user.isBlank() ? TOKEN : ConnectorConfig.PASSWORD,
          holder == LoginHolder.WORKERS && !reference.isEmpty() ? reference : secret);
    }
    return Map.of(NamedSources.SOLE, login);
  }

  /** No message quotes a line, since someone may have pasted a secret there. */
  private Map<String, String> headerSettings() {
    Map<String, String> settings = new LinkedHashMap<>();
    for (String line : headers.lines().filter(each -> !each.isBlank()).toList()) {
      String[] parts = line.split(":", 2);
      if (parts.length < 2 || !parts[0].strip().matches("[\\w.-]+")) {
        throw new UserException("Write each header on a line, as in Stripe-Version: 2024-06-20.");
      }
      settings.put("request.header." + parts[0].strip(), parts[1]);
    }
    return settings;
  }

  @Override
  public Map<String, String> tableSettings() {
    for (ExtractTableForm table : tables) {
      String path = table.get(ExtractField.PATH);
      if (SecretReferences.hasSecretOption(path) || KEY_PARAMETER.matcher(path).find()) {
        throw new UserException(
            "Take the secret out of “Path”, which is shown and logged. Choose a way to sign in instead.");
      }
    }
    return ExtractTableForm.settings(SourceConnectorType.HTTP, tables);
  }

  @Override
  public List<CaptureStrategy> strategies() {
    return List.of(
        CaptureStrategy.COMPARE, CaptureStrategy.INCREMENTAL, CaptureStrategy.FULL_REFRESH);
  }

  @Override
  public Optional<String> lack(CaptureStrategy strategy) {
    return ExtractTableForm.lack(strategy, tables);
  }

  @Override
  public String toString() {
    return "an API";
  }
}
