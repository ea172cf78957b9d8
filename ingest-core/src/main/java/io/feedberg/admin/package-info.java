/** What an operator does to the tables besides ingesting. */
package io.feedberg.admin;
