package io.rowtide.core.jdbc.generic;

import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Finds the driver for a URL. A worker's {@code DriverManager} may not see a plugin's drivers. */
final class InstalledDrivers {
  /** A jar whose driver cannot be loaded must not hide the others. */
  private static final int MOST_BROKEN = 100;

  private InstalledDrivers() {}

  static Driver find(String url) throws SQLException {
    Iterator<Driver> drivers =
        ServiceLoader.load(Driver.class, InstalledDrivers.class.getClassLoader()).iterator();
    List<String> broken = new ArrayList<>();
    while (broken.size() < MOST_BROKEN) {
      try {
        if (!drivers.hasNext()) {
          break;
        }
        Driver driver = drivers.next();
        if (driver.acceptsURL(url)) {
          return driver;
        }
      } catch (ServiceConfigurationError | LinkageError unloadable) {
        broken.add(unloadable.toString());
      }
    }
    throw new ExplainedException(
        "no driver takes URLs that begin jdbc:%s:%s. Check the spelling, or add the database's JDBC driver. For a worker, put its jar in the plugin's lib folder, and restart the worker. For the rowtide command, put it in the drivers folder beside bin, or in the folder that ROWTIDE_DRIVERS names"
            .formatted(
                GenericDatabase.subprotocol(url),
                broken.isEmpty() ? "" : " (one does not load: " + broken.get(0) + ")"));
  }
}
