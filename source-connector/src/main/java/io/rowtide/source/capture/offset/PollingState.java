package io.rowtide.source.capture.offset;

import java.util.List;

/**
 * What query capture adds to a table's state. Times are the database's, in microseconds.
 *
 * @param watermark no change with a lower cursor is still awaited
 * @param ranAt when its last scheduled run began
 * @param comparedAt when its last whole reading began; zero before the first has ended
 * @param due whether a whole reading has been called for, and has not ended
 * @param request the {@code run.request} last answered
 * @param backfill a hash of the last backfill's range
 * @param backfilledTo where that goes on, or {@link Long#MAX_VALUE} once it is done
 * @param identity the columns, with their kinds, from which a row with no key gets its id
 * @param columns those that an extracted table has been sent with, and their types; then any
 *     bookmark that must outlast its index
 */
public record PollingState(
    long watermark,
    long ranAt,
    long comparedAt,
    boolean due,
    String request,
    String backfill,
    long backfilledTo,
    List<String> identity,
    List<String> columns) {}
