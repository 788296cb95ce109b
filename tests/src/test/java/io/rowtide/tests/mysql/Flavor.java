package io.rowtide.tests.mysql;

import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Servers;
import java.util.Map;

/** The two servers that have a binlog. */
enum Flavor {
  MYSQL,
  MARIADB;

  Engine shared() {
    return pick(true, false) ? Servers.mysql() : Servers.mariadb();
  }

  Engine own(Map<String, String> settings) {
    return pick(true, false) ? Servers.privateMysql(settings) : Servers.privateMariadb(settings);
  }

  <T> T pick(T onMySql, T onMariaDb) {
    return this == MYSQL ? onMySql : onMariaDb;
  }
}
