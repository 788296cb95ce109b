package io.rowtide.core.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.Redaction;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a database is and who we are to it. */
public record Login(String url, String user, String password) {
  public static final Setting<String> URL =
      Setting.parsed("connection.url", Login::checkUrl)
          .doc(
              "The JDBC URL, such as jdbc:postgresql://host:5432/shop. It picks the engine, and its TLS options hold for every connection.");
  public static final Setting<String> USER =
      Setting.text("connection.user").orElse("").doc("The database user.");
  public static final Setting<String> PASSWORD =
      Setting.secret("connection.password")
          .orElse("")
          .doc("The user's password. Give it through a config provider.");

  private static final Pattern SCHEME = Pattern.compile("(?i)jdbc:[\\w-]+:");
  private static final Pattern USER_INFO =
      Pattern.compile("^[^/]*//[^?;]*@|(?i)^jdbc:oracle:\\w+:[^@]+@");
  private static final String SECRET_NAME =
      "(?i)(?:pass(?:word|code|phrase)|pwd|secret|token|(?:api|access|secret|private|pvt)[ _-]?key(?:_base64)?)";
  private static final Pattern SECRET_OPTION = Pattern.compile(SECRET_NAME + "\\d?=([^&]+)");

  /** SQL Server's options follow semicolons, and a value is taken as it is or stands in braces. */
  private static final Pattern SEMICOLON_URL = Pattern.compile("(?i)jdbc:sqlserver:");

  private static final Pattern SEMICOLON_SECRET =
      Pattern.compile(SECRET_NAME + "\\s*=\\s*(?:\\{((?:[^}]++|}})*+)|([^;]*))");

  public static Login of(Settings settings) {
    return new Login(settings.get(URL), settings.get(USER), settings.get(PASSWORD));
  }

  /** Of any source: one that has no database has a connection.url of another kind. */
  public static String urlOf(Settings settings) {
    String typed = settings.connectSetting(URL.key());
    return SCHEME.matcher(typed).lookingAt() ? settings.get(URL) : typed;
  }

  /** The setting that a failure to connect most likely concerns. */
  public static Setting<String> keyAtFault(SQLException failure) {
    // Class 28 is the standard's "invalid authorization".
    return String.valueOf(failure.getSQLState()).startsWith("28") ? PASSWORD : URL;
  }

  private static String checkUrl(String url) {
    Matcher scheme = SCHEME.matcher(url);
    if (!scheme.lookingAt()) {
      throw new IllegalArgumentException(
          "Write a JDBC URL, which begins jdbc:<engine>:, such as jdbc:postgresql://host:5432/shop.");
    }
    if (USER_INFO.matcher(url).find()) {
      throw new IllegalArgumentException(
          "Take user:password@ out of it, and set connection.user and connection.password.");
    }
    if (SEMICOLON_URL.matcher(url).lookingAt()) {
      if (!url.substring(scheme.end()).matches("(?s)//[^;/?=]*(;.*)?")) {
        throw new IllegalArgumentException(
            "Write jdbc:sqlserver://host:1433;databaseName=shop, with a semicolon before each option.");
      }
    } else if (Pattern.compile("%(?!\\p{XDigit}{2})").matcher(url).find()) {
      throw new IllegalArgumentException("Write each % in it as %25.");
    }
    return scheme.group().toLowerCase(Locale.ROOT) + url.substring(scheme.end());
  }

  /** Whether the URL gives one of its driver's options a value. */
  public boolean setsOption(String key) {
    return Pattern.compile("(?i)[?&;]\\s*" + Pattern.quote(key) + "\\s*=").matcher(url).find();
  }

  /** The properties that give a driver this user and password. */
  public Properties properties() {
    Properties properties = new Properties();
    if (!user.isEmpty()) {
      properties.setProperty("user", user);
    }
    if (!password.isEmpty()) {
      properties.setProperty("password", password);
    }
    return properties;
  }

  /** A driver's message without the URL or a password, for drivers do quote them. */
  public String redact(String message) {
    List<String> secrets = new ArrayList<>(List.of(url, password));
    if (!SEMICOLON_URL.matcher(url).lookingAt()) {
      for (Matcher option = SECRET_OPTION.matcher(url); option.find(); ) {
        secrets.add(option.group(1));
        secrets.add(URLDecoder.decode(option.group(1), UTF_8));
      }
    }
    // Many other drivers have their options in the same form.
    for (Matcher option = SEMICOLON_SECRET.matcher(url); option.find(); ) {
      String secret = option.group(1) != null ? option.group(1) : option.group(2).strip();
      secrets.add(secret);
      secrets.add(secret.replace("}}", "}"));
    }
    for (String secret : secrets) {
      message =
          isPublic(secret)
              ? Redaction.hideWhereLabelled(secret, message)
              : Redaction.hide(secret, message);
    }
    return message;
  }

  /** Whether a text is the user's name, or the host, port or database, which messages have. */
  private boolean isPublic(String text) {
    return text.equals(user)
        || List.of(url.replaceFirst("(?s)[?;].*", "").split("[:/]", -1)).contains(text);
  }

  /** The same with no full stop, to be given an ending. */
  public String sentence(String message) {
    return redact(message).replaceFirst("\\.?\\s*$", "");
  }

  @Override
  public String toString() {
    return "Login as " + user;
  }
}
