package io.rowtide.source.engine.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where the binlog connection goes, and as whom: what the JDBC URL and login say. */
public final class BinlogEndpoint {
  private static final Pattern URL =
      Pattern.compile(
          "jdbc:\\w+://(\\[[^]]+]|[^/:?,()\\[]*)(?::(\\d{1,5}))?(?:/[^?]*)?(?:\\?(.*))?");

  private final String host;
  private final int port;
  private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final boolean mySqlDriver;

  public BinlogEndpoint(MySqlDatabase database) throws SQLException {
    Login login = database.login();
    Matcher url = URL.matcher(login.url());
    if (!url.matches()) {
      throw new SQLException(
          "connection.url must name one server, whose binlog is read. Write jdbc:mysql://host:port/ or jdbc:mariadb://host:port/.");
    }
    host = url.group(1).isEmpty() ? "localhost" : url.group(1).replaceAll("[\\[\\]]", "");
    port = url.group(2) == null ? 3306 : Integer.parseInt(url.group(2));
    mySqlDriver = database.usesMySqlDriver();
    for (String option : Objects.requireNonNullElse(url.group(3), "").split("&", -1)) {
      String[] parts = option.split("=", 2);
      String value = parts.length == 1 ? "true" : parts[1];
      options.put(parts[0], mySqlDriver ? URLDecoder.decode(value, UTF_8) : value);
    }
    // As in the drivers: MySQL's prefers properties to the URL, and MariaDB's the URL.
    login
        .properties()
        .forEach(
            (key, value) ->
                options.merge(
                    (String) key, (String) value, (inUrl, given) -> mySqlDriver ? given : inUrl));
  }

  BinaryLogClient client() throws SQLException {
    BinaryLogClient client =
        new BinaryLogClient(
            host, port, options.getOrDefault("user", ""), options.getOrDefault("password", ""));
    new BinlogTls(options, mySqlDriver).configure(client, host);
    return client;
  }
}
