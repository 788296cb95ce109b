/** Trigger capture from MySQL and MariaDB. */
@NullMarked
package io.rowtide.source.mysql.trigger;

import org.jspecify.annotations.NullMarked;
