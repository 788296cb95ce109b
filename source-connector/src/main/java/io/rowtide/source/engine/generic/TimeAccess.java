package io.rowtide.source.engine.generic;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** The ways to get a date or a time from a driver, with no zone of this process's applied to it. */
enum TimeAccess {
  JAVA_TIME {
    @Override
    @Nullable LocalDateTime timestamp(ResultSet row, int index) throws SQLException {
      return row.getObject(index, LocalDateTime.class);
    }

    @Override
    @Nullable LocalDate date(ResultSet row, int index) throws SQLException {
      return row.getObject(index, LocalDate.class);
    }
  },

  /** For a driver that is older than java.time, or that goes through this process's zone for it. */
  CALENDAR {
    @Override
    @Nullable LocalDateTime timestamp(ResultSet row, int index) throws SQLException {
      Timestamp time = row.getTimestamp(index, utc());
      return time == null ? null : fields(time.getTime()).withNano(time.getNanos());
    }

    @Override
    @SuppressWarnings("JavaUtilDate") // The driver has nothing newer.
    @Nullable LocalDate date(ResultSet row, int index) throws SQLException {
      java.sql.Date day = row.getDate(index, utc());
      if (day == null) {
        return null;
      }
      LocalDateTime midnight = fields(day.getTime());
      ExactValues.require(midnight.toLocalTime().equals(LocalTime.MIDNIGHT));
      return midnight.toLocalDate();
    }
  };

  /** Before this, drivers differ on which calendar they count in. */
  private static final long GREGORIAN_MILLIS = Instant.parse("1582-10-15T00:00:00Z").toEpochMilli();

  abstract @Nullable LocalDateTime timestamp(ResultSet row, int index) throws SQLException;

  abstract @Nullable LocalDate date(ResultSet row, int index) throws SQLException;

  private static Calendar utc() {
    return new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
  }

  private static LocalDateTime fields(long millis) {
    ExactValues.require(millis >= GREGORIAN_MILLIS);
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC);
  }
}
