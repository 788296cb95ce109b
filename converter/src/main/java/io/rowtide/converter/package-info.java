/**
 * Connect's JSON format, at a fraction of the stock converter's cost.
 *
 * <p>The worker's own {@code JsonConverter} stays the authority. It converts the first record of
 * each schema, which shows how that schema is spelled, and every record that is not plainly
 * supported. So the code here has no error handling and no leniency of its own: it gives up by
 * throwing, and the stock converter decides.
 */
@NullMarked
package io.rowtide.converter;

import org.jspecify.annotations.NullMarked;
