package io.rowtide.tests.generic;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Properties;

/**
 * H2 in memory, behind a driver with one of the faults that real drivers and servers have. Its URLs
 * are {@code jdbc:quirky:<quirk>:<database>}.
 */
public final class QuirkyDriver implements Driver {
  /** What it gets wrong. */
  enum Quirk {
    /** It takes no clause that limits a result. */
    NO_LIMIT,
    /** It gives rows in another order than it was asked for. */
    DISORDER,
    /** It ends every result after 100 rows. */
    CAP,
    /** It makes java.time's values in this process's zone. */
    LOCAL_TIMES,
    /** It gives every timestamp an hour late. */
    WRONG_TIMES,
    DIRTY_READS,
    /** It fails when it is asked to read only. */
    NO_READ_ONLY,
    NONE
  }

  private interface Call {
    Object proceed() throws Throwable;
  }

  static String h2Url(String database) {
    return "jdbc:h2:mem:" + database;
  }

  @Override
  public Connection connect(String url, Properties info) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    String[] parts = url.split(":", -1);
    return (Connection)
        wrap(
            Connection.class,
            DriverManager.getConnection(h2Url(parts[3])),
            Quirk.valueOf(parts[2]));
  }

  private static Object wrap(Class<?> type, Object real, Quirk quirk) {
    return Proxy.newProxyInstance(
        QuirkyDriver.class.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          if (method.getName().equals("equals")) {
            return proxy == arguments[0];
          } else if (arguments != null
              && arguments[0] instanceof String sql
              && sql.startsWith("SELECT")) {
            arguments[0] = rewrite(sql, quirk);
          }
          Object result =
              answer(
                  quirk,
                  real,
                  method.getName(),
                  () -> {
                    try {
                      return method.invoke(real, arguments);
                    } catch (InvocationTargetException thrown) {
                      throw thrown.getCause();
                    }
                  });
          return result instanceof Statement || result instanceof ResultSet
              ? wrap(method.getReturnType(), result, quirk)
              : result;
        });
  }

  private static String rewrite(String sql, Quirk quirk) {
    return switch (quirk) {
      case NO_LIMIT -> sql.replaceAll("FETCH FIRST|LIMIT", "NO SUCH CLAUSE");
      case DISORDER -> sql.replace("ORDER BY t.\"ID\"", "ORDER BY t.\"ID\" DESC");
      default -> sql;
    };
  }

  private static Object answer(Quirk quirk, Object real, String method, Call call)
      throws Throwable {
    Object result = call.proceed();
    if (quirk == Quirk.CAP && method.equals("next")) {
      return (Boolean) result && ((ResultSet) real).getRow() <= 100;
    } else if (quirk == Quirk.NO_READ_ONLY && method.equals("setReadOnly")) {
      throw new SQLException("Not supported");
    } else if (quirk == Quirk.DIRTY_READS && method.equals("getTransactionIsolation")) {
      return Connection.TRANSACTION_READ_UNCOMMITTED;
    } else if (result instanceof LocalDateTime time
        && (quirk == Quirk.LOCAL_TIMES || quirk == Quirk.WRONG_TIMES)) {
      return quirk == Quirk.LOCAL_TIMES
          ? time.atZone(ZoneId.systemDefault()).toLocalDateTime()
          : time.plusHours(1);
    } else if (result instanceof Timestamp time && quirk == Quirk.WRONG_TIMES) {
      return Timestamp.from(time.toInstant().plusSeconds(3600));
    }
    return result;
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith("jdbc:quirky:");
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) {
    return new DriverPropertyInfo[0];
  }

  @Override
  public int getMajorVersion() {
    return 1;
  }

  @Override
  public int getMinorVersion() {
    return 0;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }
}
